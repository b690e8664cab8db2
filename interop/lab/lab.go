// Package lab makes the classic mistakes of GL sharing on purpose, in a child process that package watch diagnoses.
package lab

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop/internal/layer"
	"example.com/kernelscope/interop/watch"
	"example.com/kernelscope/render"
)

const deadline = time.Minute

// Setting is where mistakes are made.
type Setting struct {
	Binding render.Binding
	Device  cl.Device
	Shares  bool         // the share route has passed its trial; if not, the emulation stands in
	Picture *pixel.Image // RGBA8
}

// Attempt is one run of a program that should make the picture's negative.
type Attempt struct {
	Picture   *pixel.Image // nil if the program did not get that far
	Right     bool
	Effect    string
	Device    string
	Emulated  bool
	Findings  []watch.Finding
	Remark    string // what explains the effect where there is nothing to find
	Unwatched string // why there can be no findings, if so
}

// Run has the program run with the mistake and without it. It is safe on any goroutine.
func Run(ctx context.Context, s Setting, m Mistake) (wrong, fixed Attempt, err error) {
	emulate := !s.Shares || s.Device.Platform.Offers(layer.Handshake)
	sound := task{Mistake: none, Worker: m == NoSync, Binding: s.Binding, Device: compute.Number(s.Device), Picture: s.Picture}
	faulty := sound
	device := s.Device
	emulateFaulty := emulate
	faulty.Mistake = m
	if m == WrongDevice {
		all, _ := compute.Devices("")
		other := slices.IndexFunc(all, func(d cl.Device) bool { return !d.Is(s.Device) })
		switch {
		case emulate: // the device really cannot share, which is the mistake
			emulateFaulty = false
		case other < 0:
			return wrong, fixed, errors.New("this machine has no second OpenCL device to choose wrongly; one comes with: sudo apt install pocl-opencl-icd")
		default:
			faulty.Device = other
			device = all[other]
		}
	}
	var both sync.WaitGroup
	var fixedErr error
	both.Go(func() { fixed, fixedErr = attempt(ctx, sound, s.Device, emulate) })
	wrong, err = attempt(ctx, faulty, device, emulateFaulty)
	both.Wait()
	return wrong, fixed, cmp.Or(err, fixedErr)
}

func attempt(ctx context.Context, t task, device cl.Device, emulate bool) (a Attempt, err error) {
	input, err := json.Marshal(t)
	if err != nil {
		return a, err
	}
	limited, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	var out bytes.Buffer
	env := []string{child.RoleEnv(job), layer.Variable + "=" + usersLayers(device)}
	report, err := watch.Run(limited, watch.Job{Command: []string{child.Self}, Env: env, Stdin: bytes.NewReader(input), Stdout: &out, Emulate: emulate})
	a = Attempt{Device: device.Name, Emulated: report.Emulated, Findings: report.Findings}
	switch {
	case limited.Err() != nil:
	case emulate && !report.Emulated:
		return a, cmp.Or(err, fmt.Errorf("the driver does not share, and the emulation did not load: %s", gaps(report)))
	case err != nil: // the driver can show the effect without a watcher
		a.Unwatched, report = err.Error(), runAlone(limited, env, input, &out)
	case !report.Watched:
		a.Unwatched = gaps(report)
	}
	var w work
	answered := json.Unmarshal(out.Bytes(), &w) == nil
	switch {
	case !answered && limited.Err() != nil:
		a.Effect = fmt.Sprintf("The program hung, and was stopped after %v.", deadline)
	case !answered:
		a.Effect = fmt.Sprintf("The program crashed (%s).", cmp.Or(report.Signal, fmt.Sprint("status ", report.Status)))
	case w.Failure != "":
		a.Effect = strings.TrimPrefix(w.Failure, device.Name+": ") + "."
	default:
		a.Right, a.Effect = judge(w.Picture, t.Picture)
	}
	a.Picture = w.Picture
	a.Remark = w.Remark
	return a, ctx.Err()
}

func runAlone(ctx context.Context, env []string, input []byte, out *bytes.Buffer) watch.Report {
	cmd := child.Command(job)
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stdout = out
	p, err := child.Start(cmd, nil)
	if err != nil {
		return watch.Report{Signal: err.Error()}
	}
	defer context.AfterFunc(ctx, func() { p.Signal(os.Kill) })()
	<-p.Ended()
	return watch.Report{Signal: cmd.ProcessState.String()}
}

// usersLayers leaves out the strict emulation of a viewer that runs with --emulate, which would refuse each mistake.
func usersLayers(device cl.Device) string {
	layers := filepath.SplitList(os.Getenv(layer.Variable))
	if device.Platform.Offers(layer.Handshake) {
		ours, _ := layer.Emulation()
		layers = slices.DeleteFunc(layers, func(path string) bool { return path == ours })
	}
	return strings.Join(layers, ":")
}

func gaps(r watch.Report) string {
	var whys []string
	for _, gap := range r.Unchecked {
		whys = append(whys, gap.Why)
	}
	return strings.Join(whys, "; ")
}

func judge(got, given *pixel.Image) (right bool, effect string) {
	if got == nil {
		return false, "No call failed, but GL cannot read the texture."
	}
	wrong := 0
	faded := 0
	for i := 0; i < len(got.Pix); i += 4 {
		g := got.Pix[i : i+4]
		want := given.Pix[i : i+4]
		if g[0] != 255-want[0] || g[1] != 255-want[1] || g[2] != 255-want[2] {
			wrong++
		} else if g[3] != want[3] {
			faded++
		}
	}
	all := got.Size.Pixels()
	switch {
	case !slices.ContainsFunc(got.Pix, func(b byte) bool { return b != 0 }):
		return false, "No call failed, but the texture is black."
	case wrong > 0:
		return false, fmt.Sprintf("No call failed, but %d of %d pixels are wrong.", wrong, all)
	case faded > 0:
		return false, fmt.Sprintf("No call failed and the colours are right, but %d of %d pixels have the wrong alpha.", faded, all)
	}
	return true, "Every pixel is right."
}
