package imagefile

// #include "format_exr_shim.h"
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

func encodeEXR(w io.Writer, job *encodeJob) error { return writeEXRParts(w, job, exrParts(job)) }

func writeEXRParts(w io.Writer, job *encodeJob, parts []part) error {
	display := bounds(job.picture.Size)
	var origin image.Point
	if c := job.source.channels; c != nil && !job.resized() {
		origin = c.origin
	}

	f := newEXRFile()
	defer f.close()
	for _, p := range parts {
		C.ks_exr_add_part(f.handle, cString(p.name), toEXRWindow(p.window.Add(origin)), toEXRWindow(display.Add(origin)))
		attributes := slices.DeleteFunc(p.metadata.AllAttributes(), isEXRStructure)
		if primaries := job.space.Primaries; primaries != (colorspace.Primaries{}) {
			attributes = append(attributes, metadata.FloatAttribute("chromaticities", "chromaticities", primariesXY(primaries)...))
		}
		for _, a := range attributes {
			if C.ks_exr_add_attribute(f.handle, cString(a.Name), cString(a.Type), cString(string(a.Value)), C.int(len(a.Value))) == 0 {
				job.note("OpenEXR does not take the attribute %.40q, which is left out", a.Name)
			}
		}
		for _, channel := range p.channels {
			C.ks_exr_add_channel(f.handle, cString(channel.Name), exrLayout(&channel), f.pin(channel.data))
		}
	}

	var size C.size_t
	file := C.ks_exr_write(f.handle, &size)
	if err := f.err("pixels"); err != nil {
		return err
	}
	return writeAll(w, unsafe.Slice((*byte)(unsafe.Pointer(file)), size))
}

// exrParts returns the parts to write, each with its channels and metadata.
func exrParts(job *encodeJob) (parts []part) {
	alpha := job.source.alpha
	// OpenEXR stores colours premultiplied.
	if alpha == straightAlpha && !job.picture.SourceInfo.Data {
		alpha = unpremultipliedAlpha
	}
	window := exrDataWindow(job)
	result := job.resultChannels(window, alpha)
	if !job.layered {
		return []part{{window: window, channels: presentChannels(result), metadata: job.metadata}}
	}

	c := job.source.channels
	merged, passed := job.mergeLayers(result, func(pixel.SampleType) bool { return true })
	if !window.In(bounds(job.picture.Size)) {
		passed = append(passed, overscanName)
	}
	job.notePassedThrough(passed)

	for i, p := range merged {
		if i == c.chosen.part {
			p.window = window
			p.metadata = job.metadata
		} else {
			p.metadata = job.filterMetadata(&p.metadata)
		}
		for j, channel := range p.channels {
			if samples := job.format.NearestSamples(channel.Samples); samples != channel.Samples || channel.Window != p.window {
				p.channels[j] = channel.converted(samples, p.window)
			}
		}
		if len(p.channels) > 0 {
			parts = append(parts, p)
		}
	}
	return parts
}

// exrDataWindow returns the data window to write. It is the source's window, enlarged to take in the whole picture if a
// kernel has drawn outside that window.
func exrDataWindow(job *encodeJob) image.Rectangle {
	c := job.source.channels
	frame := bounds(job.picture.Size)
	if c == nil || job.resized() {
		return frame
	}
	window := c.window()
	if job.hasOverscan() && job.recolored {
		job.note("the overscan is left out, since the output describes its colours otherwise than the input")
		return frame
	}
	if frame.In(window) || job.isBlankOutside(window) {
		return window
	}
	both := sizeOf(window.Union(frame))
	if both.Check() != nil || both.Pixels() > 16*(sizeOf(window).Pixels()+job.picture.Size.Pixels()) {
		job.note("the overscan is left out, since it lies too far from the picture")
		return frame
	}
	return window.Union(frame)
}

// isBlankOutside reports whether every pixel outside a window has the value that a reader gives to missing pixels.
func (job *encodeJob) isBlankOutside(window image.Rectangle) bool {
	blank := [4]float32{3: 1}
	if job.storesSlot(3) {
		blank[3] = 0
	}
	for y := range job.picture.Size.H {
		for x := range job.picture.Size.W {
			if !image.Pt(x, y).In(window) && job.picture.At(x, y) != blank {
				return false
			}
		}
	}
	return true
}
