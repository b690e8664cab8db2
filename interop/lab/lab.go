// Package lab makes the classic mistakes of GL sharing on purpose, to show what they do on this machine.
//
// [Run] starts a small demo program twice, once with a [Mistake] and once without, in child processes that package
// watch diagnoses. Each run gives an [Attempt]. [Lessons] explains the mistakes.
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

// Setup is the GL binding, the device and the input picture that the demo program uses.
type Setup struct {
	Binding render.Binding
	Device  cl.Device
	Shares  bool         // the share route has passed its trial; if not, the emulation is used
	Picture *pixel.Image // RGBA8
}

// Attempt is the result of one run of the demo program, which should make the negative of the picture.
type Attempt struct {
	Picture   *pixel.Image // nil if the program did not get that far
	Right     bool         // every pixel is right
	Effect    string       // what happened, as a sentence for the user
	Device    string
	Emulated  bool
	Findings  []watch.Finding
	Remark    string // explains the effect when the watcher has nothing to report
	Unwatched string // why the program could not be watched; empty if it was watched
}

// Run runs the demo program with the mistake and without it. It is safe on any goroutine.
func Run(ctx context.Context, s Setup, m Mistake) (wrong, fixed Attempt, err error) {
	emulate := !s.Shares || s.Device.Platform.HasFunction(layer.MarkerFunction)
	correct := demoRequest{
		Mistake: noMistake,
		Worker:  m == NoSync,
		Binding: s.Binding,
		Device:  compute.Number(s.Device),
		Picture: s.Picture,
	}
	faulty := correct
	faulty.Mistake = m

	device := s.Device
	emulateFaulty := emulate
	if m == WrongDevice {
		all, _ := compute.Devices("")
		other := slices.IndexFunc(all, func(d cl.Device) bool { return !d.Is(s.Device) })
		switch {
		case emulate: // without the emulation this device cannot share, so it serves as the wrong device
			emulateFaulty = false
		case other < 0:
			return wrong, fixed, errors.New("this machine has no second OpenCL device to choose wrongly; " +
				"one comes with: sudo apt install pocl-opencl-icd")
		default:
			faulty.Device = other
			device = all[other]
		}
	}

	var both sync.WaitGroup
	var fixedErr error
	both.Go(func() { fixed, fixedErr = runAttempt(ctx, correct, s.Device, emulate) })
	wrong, err = runAttempt(ctx, faulty, device, emulateFaulty)
	both.Wait()
	return wrong, fixed, cmp.Or(err, fixedErr)
}

// runAttempt runs the demo program once, under the watcher if possible, and describes what happened.
func runAttempt(ctx context.Context, request demoRequest, device cl.Device, emulate bool) (a Attempt, err error) {
	input, err := json.Marshal(request)
	if err != nil {
		return a, err
	}
	limited, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()

	var out bytes.Buffer
	env := []string{child.RoleEnv(childRole), layer.Variable + "=" + usersLayers(device)}
	report, err := watch.Run(limited, watch.Job{
		Command: []string{child.Self},
		Env:     env,
		Stdin:   bytes.NewReader(input),
		Stdout:  &out,
		Emulate: emulate,
	})
	a = Attempt{Device: device.Name, Emulated: report.Emulated, Findings: report.Findings}
	switch {
	case limited.Err() != nil:
	case emulate && !report.Emulated:
		return a, cmp.Or(err, fmt.Errorf("the driver does not share, and the emulation did not load: %s",
			describeGaps(report)))
	case err != nil: // the watcher cannot start, but the driver can still show the effect
		a.Unwatched = err.Error()
		report = runUnwatched(limited, env, input, &out)
	case !report.Watched:
		a.Unwatched = describeGaps(report)
	}

	var result demoResult
	answered := json.Unmarshal(out.Bytes(), &result) == nil
	switch {
	case !answered && limited.Err() != nil:
		a.Effect = fmt.Sprintf("The program hung, and was stopped after %v.", deadline)
	case !answered:
		a.Effect = fmt.Sprintf("The program crashed (%s).", cmp.Or(report.Signal, fmt.Sprint("status ", report.Status)))
	case result.Failure != "":
		a.Effect = strings.TrimPrefix(result.Failure, device.Name+": ") + "."
	default:
		a.Right, a.Effect = compareWithNegative(result.Picture, request.Picture)
	}
	a.Picture = result.Picture
	a.Remark = result.Remark
	return a, ctx.Err()
}

// runUnwatched runs the demo program without the watcher. The report says only how the process ended.
func runUnwatched(ctx context.Context, env []string, input []byte, out *bytes.Buffer) watch.Report {
	cmd := child.Command(childRole)
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stdout = out
	p, err := child.Start(cmd, nil)
	if err != nil {
		return watch.Report{Signal: err.Error()}
	}
	stop := context.AfterFunc(ctx, func() { p.Signal(os.Kill) })
	defer stop()
	<-p.Ended()
	return watch.Report{Signal: cmd.ProcessState.String()}
}

// usersLayers returns the user's own OpenCL layers. It leaves out the strict emulation that a viewer with --emulate has
// installed, because that would refuse every mistake.
func usersLayers(device cl.Device) string {
	layers := filepath.SplitList(os.Getenv(layer.Variable))
	if device.Platform.HasFunction(layer.MarkerFunction) {
		ours, _ := layer.Emulation()
		layers = slices.DeleteFunc(layers, func(path string) bool { return path == ours })
	}
	return strings.Join(layers, ":")
}

func describeGaps(r watch.Report) string {
	var whys []string
	for _, gap := range r.Unchecked {
		whys = append(whys, gap.Why)
	}
	return strings.Join(whys, "; ")
}

// compareWithNegative reports whether got is the negative of the given picture, and describes any difference.
func compareWithNegative(got, given *pixel.Image) (right bool, effect string) {
	if got == nil {
		return false, "No call failed, but GL cannot read the texture."
	}
	wrong := 0
	wrongAlpha := 0
	for i := 0; i < len(got.Pix); i += 4 {
		g := got.Pix[i : i+4]
		want := given.Pix[i : i+4]
		if g[0] != 255-want[0] || g[1] != 255-want[1] || g[2] != 255-want[2] {
			wrong++
		} else if g[3] != want[3] {
			wrongAlpha++
		}
	}

	all := got.Size.Pixels()
	switch {
	case !slices.ContainsFunc(got.Pix, func(b byte) bool { return b != 0 }):
		return false, "No call failed, but the texture is black."
	case wrong > 0:
		return false, fmt.Sprintf("No call failed, but %d of %d pixels are wrong.", wrong, all)
	case wrongAlpha > 0:
		return false, fmt.Sprintf("No call failed and the colours are right, but %d of %d pixels have the wrong alpha.",
			wrongAlpha, all)
	}
	return true, "Every pixel is right."
}
