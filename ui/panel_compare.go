package ui

import (
	"cmp"
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/metric"
	"example.com/kernelscope/internal/media/footage"
)

// referent is the kind of what the result is compared with.
type referent int

const (
	theInput referent = iota
	aFile
	pinned
)

func (o *overlay) refer(to referent) {
	settle := func() {
		o.against = to
		o.scrutiny.Compare = cmp.Or(o.scrutiny.Compare, inspector.Wipe)
	}
	o.show("Compare")
	switch to {
	case theInput:
		o.viewer.Inspector.CompareWithInput()
		settle()
	case pinned:
		o.viewer.Inspector.Pin()
		settle()
	case aFile:
		o.ask(question{title: "Compare with a picture or video", footage: true, verb: "Open", start: o.beside(""), wanted: footage.HasExtension, answer: func(path string) {
			o.viewer.Inspector.CompareWithFile(path)
			settle()
		}})
	}
}

func (o *overlay) compare() {
	r := o.readings
	against := o.against
	choose(&o.scrutiny.Compare, "Off", "Wipe", "Beside", "Flicker", "Diff")
	o.label("Against")
	if choose(&against, "Input", "File…", "Pin") {
		o.refer(against)
	}
	if o.scrutiny.Compare == inspector.Difference {
		o.slide("Gain", &o.scrutiny.Gain, binding.Control{Min: 1, Max: 1e6, Log: true, Default: []float64{1}})
	}
	switch {
	case o.scrutiny.Compare == inspector.NoComparison:
		wrapped(dim, "Show the result with its input, a file, or a result that you pin before a change.")
	case r.ReferenceName == "":
		wrapped(dim, "This graph has no input. Choose a file, or pin the result.")
	case r.ReferenceSize != o.status.Size:
		wrapped(caution, fmt.Sprintf("%s is %v and the result %v, so it is stretched, and there are no error figures.", r.ReferenceName, r.ReferenceSize, o.status.Size))
	case r.Errors != nil:
		wrapped(dim, r.ReferenceName)
		if region := o.scrutiny.Region; !region.Empty() {
			wrapped(dim, fmt.Sprintf("within %dx%d at %d,%d", region.Dx(), region.Dy(), region.Min.X, region.Min.Y))
		}
		imgui.Separator()
		if r.Errors.NonZero == 0 {
			colored(good, "Every pixel is the same.")
			return
		}
		largest, rmse := r.Errors.Errors()
		figure("Pixels that differ", fmt.Sprintf("%d (%.3g%%)", r.Errors.NonZero, 100*float64(r.Errors.NonZero)/float64(r.Errors.Pixels)))
		figure("Largest error", fmt.Sprintf("%.6g", largest))
		figure("RMSE", fmt.Sprintf("%.6g", rmse))
		figure("PSNR", fmt.Sprintf("%.2f dB", metric.PSNR(rmse)))
	}
}
