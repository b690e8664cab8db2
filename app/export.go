package app

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/child"
	"example.com/kernelscope/internal/document"
	"example.com/kernelscope/internal/files"
	"example.com/kernelscope/internal/frames"
	"example.com/kernelscope/internal/imagefile"
	"example.com/kernelscope/internal/pixel"
)

// SavePipeline saves the graph, and with it any unsaved source. It reports whether it has.
func (v *Viewer) SavePipeline(path string) bool {
	w, folder := v.workspace, filepath.Dir(path)
	if !w.spelled {
		v.warn(errors.New("the pipeline can be saved once its kernels have built"))
		return false
	}
	if !v.saveSheets(folder) {
		return false
	}
	d, kept := v.standpoint(w.document()), ""
	err := bringSamples(d, folder)
	text := d.Text(folder)
	if err == nil && strings.ContainsRune(text, utf8.RuneError) {
		err = fmt.Errorf("cannot save %s: the name of a file in it is not UTF-8, which TOML cannot hold; rename that file", path)
	}
	if old, _ := files.Read(path, 1<<20); err == nil && handWritten(path, old) {
		kept, err = files.KeepBeside(path, "before", old)
		kept = "; the hand-written version is in " + kept
	}
	if err == nil {
		err = files.WriteBytes(path, []byte(text))
	}
	if err != nil {
		v.warn(err)
		return false
	}
	w.file, v.journal.saved, v.journal.modified = path, w.fingerprint(), false
	v.changed()
	v.remember(path)
	v.tell("Saved " + path + kept)
	return true
}

// handWritten reports whether a file has something, such as a comment, that saving would not put back.
func handWritten(path string, data []byte) bool {
	d, err := document.Parse(path, data)
	if err != nil {
		return len(data) > 0
	}
	for _, n := range d.Nodes {
		for i, e := range n.Set {
			if file, isFile := strings.CutPrefix(e.Text, "@"); isFile && !filepath.IsAbs(file) {
				n.Set[i].Text = "@" + files.Join(n.Folder, file)
			}
		}
	}
	return d.Text(filepath.Dir(path)) != string(data)
}

// ExportPicture saves the picture on the screen as a render would, without the Look.
func (v *Viewer) ExportPicture(path string) {
	if v.device.front == nil {
		v.warn(errNoPicture)
		return
	}
	w, front := v.workspace, v.device.front.texture
	inputs := ledBy(w.Inputs, min(v.device.lead, max(len(w.Inputs)-1, 0)))
	format, err := imagefile.Depth(path, depth(inputs))
	if format.Floating() && len(inputs) == 0 {
		format = pixel.RGBA32F
	}
	picture := pixel.NewImage(front.Size(), front.Format())
	if err == nil {
		err = front.Read(picture)
	}
	if err != nil {
		v.warn(err)
		return
	}
	device, transfer, inherited := v.device.bridge.CL.Device, w.resultTransfer(inputs, format), origin(inputs, format)
	v.tell("Writing " + path)
	v.asideToEnd(func() func() {
		out, err := compute.Convert(device, picture.InFloats(), format, transfer)
		if err == nil {
			out.Origin = inherited
			err = imagefile.Write(path, out)
		}
		return func() { v.conclude(err, fmt.Sprintf("Wrote %s (%v)", path, picture.Size)) }
	})
}

// export is a render of its own, which the window outlives and does not wait for.
type export struct {
	ward      *child.Ward
	total     int
	cancelled bool
}

func (e *export) progress() [2]int {
	if e == nil {
		return [2]int{}
	}
	done, _ := e.ward.Board.Progress()
	return [2]int{done, e.total}
}

// ExportFrames writes a video, or pictures whose name has a number such as %04d.
func (v *Viewer) ExportFrames(path string, r frames.Range) {
	args, err := v.renderArgs(r, true, files.Absolute(path))
	if err == nil && (!v.standalone() || v.export != nil) {
		err = errors.New("another export cannot start now")
	}
	var said bytes.Buffer
	e, cmd := &export{total: r.Count()}, child.Command("", append(args, "--timeout", v.job.Timeout.String())...)
	if cmd.Stderr = &said; err == nil {
		e.ward, err = child.StartWard(cmd)
	}
	if err != nil {
		v.warn(err)
		return
	}
	v.export = e
	v.watchExport()
	v.asideToEnd(func() func() {
		status, err := e.ward.Wait()
		lines := strings.Split(strings.TrimSpace(said.String()), "\n")
		last := strings.TrimPrefix(lines[len(lines)-1], "viewer: ")
		if err == nil && status != 0 {
			err = errors.New(last)
		}
		return func() {
			v.export = nil
			if e.ward.Board.Close(); e.cancelled {
				err, last = nil, "The export was stopped."
			}
			v.conclude(err, last)
		}
	})
}

func (v *Viewer) watchExport() {
	if v.drawOnce(); v.export != nil {
		v.after("export", 200*time.Millisecond, v.watchExport)
	}
}

// CancelExport stops ExportFrames.
func (v *Viewer) CancelExport() {
	if v.export != nil {
		v.export.cancelled = true
		v.export.ward.Signal(os.Interrupt)
	}
}
