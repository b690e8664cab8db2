package imagefile

import (
	"image"
	"math"
	"sync/atomic"

	"example.com/kernelscope/internal/image/pixel"
)

// result returns the picture's red, green, blue and alpha as a file is to store them over a window. A channel that is not stored is zero.
// A grey picture has only the first colour. It may widen o.samples from halves to floats.
func (o *encodeJob) result(window image.Rectangle, alpha alphaMode) (channels [4]Channel) {
	views := pictureChannels(o.storedPicture(alpha))
	var before *pixel.Image
	if o.restores(window, alpha) {
		before = o.pictureAsRead()
	}
	for slot, view := range views {
		if !o.stores(slot) {
			continue
		}
		channels[slot] = view
		if before != nil || view.Samples != o.samples {
			channels[slot] = o.encodeChannel(slot, &view, window, before, alpha)
		}
	}
	if o.grey {
		channels[0].Name = "Y"
	}
	return channels
}

// stores reports whether the file gets the picture's red, green, blue or alpha.
func (o *encodeJob) stores(slot int) bool {
	switch {
	case slot == 3 && !o.opaque:
		return true
	case o.layered:
		return o.source.contents.chosen.rgba[slot] != absent
	}
	return slot == 0 || slot < 3 && !o.grey
}

// storedPicture returns the picture in the type of the samples, or in floats if that is wide.
// It is multiplied by its alpha if that is to be straightened when it is read.
func (o *encodeJob) storedPicture(alpha alphaMode) *pixel.Image {
	m := o.picture
	multiplies := alpha == straightened && !o.opaque
	if !m.Format.Floating() {
		if multiplies {
			return premultiplied(m)
		}
		return m
	}
	if !multiplies && m.Format == o.samples.Format() {
		return m
	}

	var overflows atomic.Bool
	change := func(row []float32) {
		if multiplies {
			multiply(row)
		}
		if o.samples == pixel.SamplesHalf && overflowsHalf(row) {
			overflows.Store(true)
		}
	}
	stored := convertFloats(m, o.samples.Format(), change)
	switch {
	case !overflows.Load():
	case o.ExactDepth:
		o.note("values beyond 65504 are infinite as halves; --depth 32f keeps them")
	default:
		o.note("halves cannot hold values beyond 65504, so the output has floats; --depth 16f writes halves all the same")
		o.samples = pixel.SamplesFloat
		return convertFloats(m, pixel.RGBA32F, change)
	}
	return stored
}

func overflowsHalf(values []float32) bool {
	const roundsToInfinity = 65520
	for _, v := range values {
		if size := max(v, -v); size >= roundsToInfinity && size <= math.MaxFloat32 {
			return true
		}
	}
	return false
}

// restores reports whether the source's own samples may hold anything for the output that the picture does not.
func (o *encodeJob) restores(window image.Rectangle, alpha alphaMode) bool {
	c := o.source.contents
	if !c.hasSamples() || o.resized() {
		return false
	}
	if window != bounds(c.size) || alpha == straightened && !o.opaque {
		return true
	}
	for slot := range 4 {
		if original := c.source(slot); original != nil && isWide(original.Samples) {
			return o.picture.Format == pixel.RGBA32F
		}
	}
	return false
}

// pictureAsRead makes the picture that kernels got once more.
func (o *encodeJob) pictureAsRead() *pixel.Image {
	m := o.source.contents.compose()
	if o.source.alpha == straightened {
		return straighten(m)
	}
	return m
}

// encodeChannel converts a channel of the stored picture. Unless before is nil, it takes the source's own sample outside the picture,
// and wherever the picture is as it was before.
func (o *encodeJob) encodeChannel(slot int, stored *Channel, window image.Rectangle, before *pixel.Image, alpha alphaMode) Channel {
	samples := o.samples
	frame := bounds(o.picture.Size)
	var original *Channel
	var then [4]Channel
	if before != nil {
		original = o.source.contents.source(slot)
		then = pictureChannels(before)
	}
	if original != nil && o.layered && o.format.Name == nameEXR && isWide(original.Samples) && o.source.format == nameEXR && samples == o.source.samples {
		samples = original.Samples // A layer may mix integers with floats.
	}

	now := pictureChannels(o.picture)
	same := func(slot, x, y int) bool {
		return sameFloat(floatOf(now[slot].bits(x, y), now[slot].Samples), floatOf(then[slot].bits(x, y), then[slot].Samples))
	}
	wasMultiplied := o.source.alpha == straightened
	isMultiplied := alpha == straightened
	unchanged := func(x, y int) bool {
		switch {
		case original == nil || !same(slot, x, y):
			return false
		case slot == 3 || !wasMultiplied && !isMultiplied:
			return true
		}
		return same(3, x, y) && (wasMultiplied == isMultiplied || now[3].Value(x, y) == 1)
	}

	out := newChannel(stored.Name, samples, window)
	out.whole = holdsWholeNumbers(o.picture, slot)
	var clipped atomic.Bool
	inRows(window, func(y int) {
		for x := window.Min.X; x < window.Max.X; x++ {
			var bits uint64
			var clips bool
			inside := image.Pt(x, y).In(frame)
			switch {
			case original == nil && !inside && slot == 3:
				bits, _ = bitsOf(1, samples)
			case original != nil && (!inside || unchanged(x, y)):
				bits = out.bitsFrom(original, x, y)
			case stored.Samples == samples:
				bits = stored.bits(x, y)
			default:
				bits, clips = out.bitsFor(stored.Value(x, y))
			}
			if clips {
				clipped.Store(true)
			}
			out.set(x, y, bits)
		}
	})
	if clipped.Load() {
		o.note("values beyond the range of %s are clipped; --depth 32f keeps them", sampleTypes[samples].words)
	}
	return out
}

// sameFloat reports whether a value has come through a device unchanged. A device may flush a denormal to zero, and change a NaN's bits.
func sameFloat(now, before float32) bool {
	const smallestNormal = 0x1p-126
	return now == before || now != now && before != before || now == 0 && max(before, -before) < smallestNormal
}
