package app

import (
	"image"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/image/stats"
	"example.com/kernelscope/render"
)

// pollTime is how soon the device is asked again for a reading that is on its way.
const pollTime = 2 * time.Millisecond

// Scrutiny is how the overlay wants the picture shown and measured.
type Scrutiny struct {
	Look    render.Look
	Compare Comparison
	Wipe    float64 // the share of the port that shows the reference
	Gain    float64 // of a difference

	Probe   image.Rectangle // the pixels whose values are wanted
	Measure bool
	Region  image.Rectangle // to measure; empty for all
}

// Readings answer a Scrutiny, a moment later. Any may be nil.
type Readings struct {
	Values    Patch
	Before    Patch // the reference's
	Stats     *stats.Stats
	Errors    *stats.Stats // of the difference from a reference of the same size
	Reference string
	Size      pixel.Size // the reference's; zero if there is none
	Flipped   bool       // a flicker shows the reference
}

// Patch is the values of some pixels.
type Patch struct {
	Area   image.Rectangle
	Pixels *pixel.Image
}

// At takes a place in the whole picture.
func (p Patch) At(place image.Point) (rgba [4]float32, known bool) {
	if !place.In(p.Area) {
		return rgba, false
	}
	return p.Pixels.At(place.X-p.Area.Min.X, place.Y-p.Area.Min.Y), true
}

type inspector struct {
	clip      *Input // a reference that moves
	wish      Scrutiny
	readings  Readings
	reference reference
	shown     colorConversionCache // the result, for the screen
	probes    [2]peeker
	meters    [2]meter
	noGauge   bool // GL has refused it
}

// subject tells apart the things that can be read.
type subject struct {
	result, reference int // serials
	area              image.Rectangle
}

func newInspector() inspector { return inspector{wish: Scrutiny{Look: render.PlainLook()}} }

// Inspect holds until the next call.
func (v *Viewer) Inspect(wish Scrutiny) Readings {
	v.inspector.wish = wish
	return v.inspector.readings
}

func bounds(t *render.Texture) image.Rectangle { return image.Rect(0, 0, t.Size().W, t.Size().H) }

func (v *Viewer) result() coloredTexture {
	return coloredTexture{texture: v.device.front.texture, space: v.player.last.space, serial: v.player.last.serial}
}

// inspect starts the readings that are out of date, and takes those that have arrived.
func (v *Viewer) inspect() {
	if v.device.front == nil {
		return
	}
	v.followInput()
	in := &v.inspector
	result := v.result().layer()
	r := &in.readings
	serial := v.player.last.serial
	before := in.reference.layer()
	region := in.wish.Region.Intersect(bounds(result.Texture))
	if region.Empty() {
		region = bounds(result.Texture)
	}
	v.peek(&in.probes[0], result.Texture, subject{result: serial, area: in.wish.Probe.Intersect(bounds(result.Texture))}, &r.Values)
	if in.wish.Measure {
		v.measure(&in.meters[0], result, render.Layer{}, subject{result: serial, area: region}, &r.Stats)
	}
	if in.comparing() == NoComparison || before.Texture.Size() != result.Texture.Size() {
		r.Before, r.Errors, in.probes[1].of, in.meters[1].of = Patch{}, nil, subject{}, subject{}
		return
	}
	v.peek(&in.probes[1], before.Texture, subject{reference: in.reference.serial, area: in.probes[0].of.area}, &r.Before)
	if matched, err := v.matchedReference(); err == nil { // Drawing reports a GL that cannot convert.
		v.measure(&in.meters[1], result, matched, subject{serial, in.reference.serial, region}, &r.Errors)
	}
}

type peeker struct {
	render.Peek
	of   subject
	area image.Rectangle // of the read that is under way
}

func (v *Viewer) peek(p *peeker, t *render.Texture, of subject, into *Patch) {
	if pixels := p.Take(); pixels != nil {
		*into = Patch{p.area, pixels}
		v.drawOnce()
	}
	if !p.Busy() && of != p.of {
		p.of = of
		p.area = of.area
		if of.area.Empty() || p.Start(t, of.area) != nil {
			*into = Patch{}
		}
	}
	if p.Busy() {
		v.within("poll", pollTime, func() {})
	}
}

func (in *inspector) close() {
	for i := range in.probes {
		in.probes[i].Close()
		in.meters[i].gauge.Close()
	}
	in.reference.drop()
	in.shown.close()
}
