package imagefile

// #include "exr.h"
import "C"

import (
	"image"
	"io"
	"slices"
	"unsafe"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
)

func encodeEXR(w io.Writer, o *encodeJob) error {
	display := bounds(o.picture.Size)
	var origin image.Point
	if c := o.source.contents; c != nil && !o.resized() {
		origin = c.origin
	}

	f := newEXRFile()
	defer f.close()
	for _, p := range exrParts(o) {
		C.ks_exr_add_part(f.handle, cString(p.name), toEXRWindow(p.window.Add(origin)), toEXRWindow(display.Add(origin)))
		attributes := slices.DeleteFunc(p.metadata.AllAttributes(), isEXRStructure)
		if primaries := o.space.Primaries; primaries != (colorspace.Primaries{}) {
			attributes = append(attributes, metadata.FloatAttribute("chromaticities", "chromaticities", coordinates(primaries)...))
		}
		for _, a := range attributes {
			if C.ks_exr_add_attribute(f.handle, cString(a.Name), cString(a.Type), cString(string(a.Value)), C.int(len(a.Value))) == 0 {
				o.note("OpenEXR does not take the attribute %.40q, which is left out", a.Name)
			}
		}
		for _, channel := range p.channels {
			C.ks_exr_add_channel(f.handle, cString(channel.Name), exrLayout(&channel), f.lend(channel.data))
		}
	}
	var size C.size_t
	file := C.ks_exr_write(f.handle, &size)
	if err := f.err("pixels"); err != nil {
		return err
	}
	return writeAll(w, unsafe.Slice((*byte)(unsafe.Pointer(file)), size))
}

// exrParts returns the parts to write, with the metadata that they get.
func exrParts(o *encodeJob) (parts []part) {
	alpha := o.source.alpha
	if alpha == unassociated && !o.picture.SourceInfo.Data {
		alpha = straightened
	}
	window := exrDataWindow(o)
	result := o.result(window, alpha)
	if !o.layered {
		return []part{{window: window, channels: present(result), metadata: o.metadata}}
	}

	c := o.source.contents
	merged, passed := o.merge(result, func(pixel.SampleType) bool { return true })
	if !window.In(bounds(o.picture.Size)) {
		passed = append(passed, overscanName)
	}
	o.notePassed(passed)
	for i, p := range merged {
		if i == c.chosen.part {
			p.window = window
			p.metadata = o.metadata
		} else {
			p.metadata = o.carry(&p.metadata)
		}
		for j, channel := range p.channels {
			if samples := o.format.Nearest(channel.Samples); samples != channel.Samples || channel.Window != p.window {
				p.channels[j] = channel.converted(samples, p.window)
			}
		}
		if len(p.channels) > 0 {
			parts = append(parts, p)
		}
	}
	return parts
}

// exrDataWindow is the source's, enlarged to the whole picture if a kernel has drawn outside it.
func exrDataWindow(o *encodeJob) image.Rectangle {
	c := o.source.contents
	frame := bounds(o.picture.Size)
	if c == nil || o.resized() {
		return frame
	}
	window := c.window()
	if o.hasOverscan() && o.recolored {
		o.note("the overscan is left out, since the output describes its colours otherwise than the input")
		return frame
	}
	if frame.In(window) || o.isBlankOutside(window) {
		return window
	}
	both := sizeOf(window.Union(frame))
	if both.Check() != nil || both.Pixels() > 16*(sizeOf(window).Pixels()+o.picture.Size.Pixels()) {
		o.note("the overscan is left out, since it lies too far from the picture")
		return frame
	}
	return window.Union(frame)
}

// isBlankOutside reports whether the picture beyond a window is what a reader takes it to be.
func (o *encodeJob) isBlankOutside(window image.Rectangle) bool {
	blank := [4]float32{3: 1}
	if o.stores(3) {
		blank[3] = 0
	}
	for y := range o.picture.Size.H {
		for x := range o.picture.Size.W {
			if !image.Pt(x, y).In(window) && o.picture.At(x, y) != blank {
				return false
			}
		}
	}
	return true
}
