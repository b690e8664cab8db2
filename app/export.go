package app

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/internal/sys/files"
)

// ExportPicture saves the picture on the screen as a render would, without the Look.
func (v *Viewer) ExportPicture(path string) {
	if v.device.front == nil {
		v.warn(errNoPicture)
		return
	}
	w := v.workspace
	front := v.device.front.texture
	from := v.device.lead
	from.input = min(from.input, max(len(w.Inputs)-1, 0))
	e, err := w.encodingFor(path, from, OutputOptions{})
	picture := pixel.NewImage(front.Size(), front.Format())
	if err == nil {
		err = front.Read(picture)
	}
	if err != nil {
		v.warn(err)
		return
	}
	device := v.device.bridge.CL.Device
	space := v.player.last.space
	v.tell("Writing " + path)
	v.asideToEnd(func() func() {
		var notes []string
		out, err := compute.Convert(device, picture.InFloats(), e.format, space, e.space)
		if err == nil {
			notes, err = e.savePicture(path, out, OutputOptions{})
		}
		notes = slices.DeleteFunc(append(notes, e.note), isEmpty)
		return func() { v.concludeExport(err, fmt.Sprintf("Wrote %s (%v)", path, picture.Size), notes) }
	})
}

// concludeExport keeps an export's notes among the warnings until the next export, since the status bar has room for one line.
func (v *Viewer) concludeExport(err error, success string, notes []string) {
	v.exportNotes = notes
	if len(notes) > 0 {
		success += "; see Problems for what it does not hold"
	}
	v.conclude(err, success)
}

// export is a render of its own, which the window outlives and does not wait for.
type export struct {
	render    *Supervisor
	total     int
	cancelled bool
}

func (e *export) progress() [2]int {
	if e == nil {
		return [2]int{}
	}
	done, _ := e.render.Board.Progress()
	return [2]int{done, e.total}
}

// ExportFrames writes a video, or pictures whose name has a number such as %04d.
func (v *Viewer) ExportFrames(path string, r frames.Range) {
	args, err := v.renderArgs(r, true, files.Absolute(path))
	if err == nil && (!v.standalone() || v.export != nil) {
		err = errors.New("another export cannot start now")
	}
	var said bytes.Buffer
	e := &export{total: r.Count()}
	if err == nil {
		args = append(args, "--timeout", v.job.Timeout.String())
		e.render, err = Supervise(func() *exec.Cmd {
			cmd := child.Command("", args...)
			cmd.Stderr = &said
			return cmd
		})
	}
	if err != nil {
		v.warn(err)
		return
	}
	v.export = e
	v.watchExport()
	v.asideToEnd(func() func() {
		status, err := e.render.Wait()
		lines := strings.Split(strings.TrimSpace(said.String()), "\n")
		last := strings.TrimPrefix(lines[len(lines)-1], "viewer: ")
		if err == nil && status != 0 {
			err = errors.New(last)
		}
		var notes []string
		for _, line := range lines {
			if note, isWarning := strings.CutPrefix(line, "viewer: warning: "); isWarning {
				notes = append(notes, note)
			}
		}
		return func() {
			v.export = nil
			e.render.Board.Close()
			if e.cancelled {
				err = nil
				last = "The export was stopped."
			}
			v.concludeExport(err, last, notes)
		}
	})
}

func (v *Viewer) watchExport() {
	v.drawOnce()
	if v.export != nil {
		v.after("export", 200*time.Millisecond, v.watchExport)
	}
}

// CancelExport stops ExportFrames.
func (v *Viewer) CancelExport() {
	if v.export != nil {
		v.export.cancelled = true
		v.export.render.Stop(os.Interrupt)
	}
}
