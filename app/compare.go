package app

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

const flickerTime = 500 * time.Millisecond

// Comparison is a way to show the result with a reference.
type Comparison int

// The comparisons.
const (
	NoComparison Comparison = iota
	Wipe
	SideBySide
	Flicker
	Difference
)

// reference is what the result is compared with.
type reference struct {
	coloredTexture
	fixed bool         // a file or a pinned result, and else the input
	holds *pixel.Image // of the input

	shown, matched colorConversionCache // for the screen, and in the result's space
}

func (r *reference) drop() {
	r.texture.Close()
	r.shown.close()
	r.matched.close()
	*r = reference{coloredTexture: coloredTexture{serial: r.serial + 1}}
}

func (in *inspector) comparing() Comparison {
	if in.reference.texture == nil {
		return NoComparison
	}
	return in.wish.Compare
}

func (v *Viewer) refer(name string, texture *render.Texture, space colorspace.Space, fixed bool) {
	in := &v.inspector
	in.reference.drop()
	in.reference.texture = texture
	in.reference.space = space
	in.reference.fixed = fixed
	in.readings.Reference = name
	in.readings.Size = pixel.Size{}
	if texture != nil {
		in.readings.Size = texture.Size()
	}
	v.drawOnce()
}

func (v *Viewer) referTo(input Input, fixed bool) {
	picture := input.picture
	t, err := render.NewTexture(picture.Size, picture.Format, nil)
	if err == nil {
		err = t.Write(picture)
		if err != nil {
			t.Close()
		}
	}
	if err != nil {
		t = nil
		v.warn(err)
	}
	v.refer(filepath.Base(input.Name), t, cmp.Or(input.space(), v.player.last.space), fixed)
	v.inspector.reference.holds = picture
}

func (v *Viewer) followInput() {
	in := &v.inspector
	input := v.player.last.input
	if in.clip != nil {
		input = v.player.last.clip
	}
	switch {
	case in.wish.Compare == NoComparison || in.reference.fixed || in.reference.holds == input.picture:
	case input.picture == nil:
		v.refer("", nil, colorspace.Space{}, false)
	default:
		v.referTo(input, false)
	}
}

// CompareWithInput makes the reference the input that the result takes after.
func (v *Viewer) CompareWithInput() {
	v.inspector.clip = nil
	v.refer("", nil, colorspace.Space{}, false)
}

// CompareWithFile makes it a picture, or the frame of a video or sequence that has the result's number.
func (v *Viewer) CompareWithFile(path string) {
	v.browser.loading++
	v.aside(func() func() {
		input := Input{Name: path}
		err := input.read(v.ctx)
		return func() {
			v.browser.loading--
			switch {
			case err != nil:
				v.warn(err)
			case input.moves:
				v.CompareWithInput()
				v.inspector.clip, v.player.last.clip = &input, Input{}
				v.want(sameFrame)
			default:
				v.inspector.clip = nil
				v.referTo(input, true)
			}
		}
	})
}

// Pin makes it the result as it is now.
func (v *Viewer) Pin() {
	if v.device.front == nil {
		v.warn(errNoPicture)
		return
	}
	t, err := v.device.front.texture.Copy()
	if err != nil {
		v.warn(err)
		return
	}
	v.inspector.clip = nil
	v.refer(fmt.Sprint("pinned at ", time.Now().Format(time.TimeOnly)), t, v.player.last.space, true)
	v.tell("Pinned this result to compare with.")
}

// shownLayers returns the result and the reference as they are drawn: through their colour descriptions, or for a difference both in the result's space.
func (v *Viewer) shownLayers() (result, reference render.Layer, err error) {
	painter := v.device.painter
	in := &v.inspector
	if in.comparing() == Difference {
		reference, err = v.matchedReference()
		return v.result().layer(), reference, err
	}
	result, err = in.shown.forScreen(painter, v.result(), in.wish.Look)
	if err == nil && in.comparing() != NoComparison {
		reference, err = in.reference.shown.forScreen(painter, in.reference.coloredTexture, in.wish.Look)
	}
	return result, reference, err
}

func (v *Viewer) matchedReference() (render.Layer, error) {
	reference := &v.inspector.reference
	return reference.matched.matching(v.device.painter, reference.coloredTexture, v.result())
}

// show draws the picture, and the reference as the inspection says.
func (v *Viewer) show() error {
	painter := v.device.painter
	size := v.window.Size()
	in := &v.inspector
	v.view.timer.Begin(v.window.GL)
	defer v.view.timer.End()
	if err := painter.Show(size, nil, render.Placement{}); err != nil || v.device.front == nil {
		return err
	}
	shown, reference, err := v.shownLayers()
	if err != nil {
		return err
	}
	after := render.Pane{Layer: shown, Size: v.pictureSize(), At: v.placement(), Clip: v.pane()}
	before := after
	before.Layer = reference
	before.Clip.Max.X = before.Clip.Min.X
	in.readings.Flipped = false
	port := v.view.port
	switch in.comparing() {
	case NoComparison:
	case Wipe:
		after.Clip.Min.X += int(in.wish.Wipe * float64(port.Dx()))
		before.Clip.Max.X = after.Clip.Min.X
	case SideBySide:
		before.Clip.Min.X, before.At.X = port.Min.X, before.At.X-float64(port.Dx()/2)
	case Flicker:
		now := time.Duration(time.Now().UnixNano())
		in.readings.Flipped = now/flickerTime%2 == 1
		if in.readings.Flipped {
			after.Layer = before.Layer
		}
		v.within("flicker", flickerTime-now%flickerTime, v.redraw)
	case Difference:
		after.Minus = before.Layer
		after.Gain = in.wish.Gain
	}
	if err := painter.ShowPane(size, after, in.wish.Look); err != nil || before.Clip.Empty() {
		return err
	}
	return painter.ShowPane(size, before, in.wish.Look)
}
