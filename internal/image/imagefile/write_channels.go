package imagefile

import (
	"image"
	"math"
	"sync/atomic"

	"example.com/kernelscope/internal/image/pixel"
)

// resultChannels returns the picture's red, green, blue and alpha as the file is to store them, over the given window.
// A channel that is not stored is the zero Channel, and a grey picture has only the first colour.
// It may widen the job's samples from halves to floats.
func (job *encodeJob) resultChannels(window image.Rectangle, alpha alphaMode) (channels [4]Channel) {
	views := pictureChannels(job.storedPicture(alpha))
	var before *pixel.Image
	if job.needsSourceSamples(window, alpha) {
		before = job.pictureAsRead()
	}

	for slot, view := range views {
		if !job.storesSlot(slot) {
			continue
		}
		channels[slot] = view
		if before != nil || view.Samples != job.samples {
			channels[slot] = job.encodeChannel(slot, &view, window, before, alpha)
		}
	}
	if job.grey {
		channels[0].Name = "Y"
	}
	return channels
}

// storesSlot reports whether the file gets a slot of the picture (0 to 3 for red, green, blue and alpha).
func (job *encodeJob) storesSlot(slot int) bool {
	switch {
	case slot == 3 && !job.opaque:
		return true
	case job.layered:
		return job.source.channels.chosen.rgba[slot] != absent
	}
	return slot == 0 || slot < 3 && !job.grey
}

// storedPicture returns the picture in the job's sample type, or in floats if that type is wide. If the alpha mode says
// that the file is premultiplied and the picture is not, the colours are multiplied by alpha.
func (job *encodeJob) storedPicture(alpha alphaMode) *pixel.Image {
	m := job.picture
	multiplies := alpha == unpremultipliedAlpha && !job.opaque
	if !m.Format.Floating() {
		if multiplies {
			return premultiplied(m)
		}
		return m
	}
	if !multiplies && m.Format == job.samples.Format() {
		return m
	}

	var overflows atomic.Bool
	change := func(row []float32) {
		if multiplies {
			premultiplyFloats(row)
		}
		if job.samples == pixel.SamplesHalf && overflowsHalf(row) {
			overflows.Store(true)
		}
	}
	stored := convertFloats(m, job.samples.Format(), change)
	switch {
	case !overflows.Load():
	case job.ExactDepth:
		job.note("values beyond 65504 are infinite as halves; --depth 32f keeps them")
	default:
		job.note("halves cannot hold values beyond 65504, so the output has floats; --depth 16f writes halves all the same")
		job.samples = pixel.SamplesFloat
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

// needsSourceSamples reports whether the source's own samples may hold something for the output that the picture lacks:
// overscan, bits that were lost in dividing by alpha, or the precision of a wide type.
func (job *encodeJob) needsSourceSamples(window image.Rectangle, alpha alphaMode) bool {
	c := job.source.channels
	if !c.hasSamples() || job.resized() {
		return false
	}
	if window != bounds(c.size) || alpha == unpremultipliedAlpha && !job.opaque {
		return true
	}
	for slot := range 4 {
		if original := c.source(slot); original != nil && isWide(original.Samples) {
			return job.picture.Format == pixel.RGBA32F
		}
	}
	return false
}

// pictureAsRead rebuilds the picture that the kernels were given.
func (job *encodeJob) pictureAsRead() *pixel.Image {
	m := job.source.channels.compose()
	if job.source.alpha == unpremultipliedAlpha {
		return unpremultiply(m)
	}
	return m
}

// encodeChannel converts one slot of the stored picture to the output's sample type. If before is not nil, it is the
// picture as it was read. The source's own sample is then used outside the picture, and wherever the kernels left the
// picture unchanged, so that such samples come back exactly.
func (job *encodeJob) encodeChannel(slot int, stored *Channel, window image.Rectangle, before *pixel.Image, alpha alphaMode) Channel {
	samples := job.samples
	frame := bounds(job.picture.Size)
	var original *Channel
	var then [4]Channel
	if before != nil {
		original = job.source.channels.source(slot)
		then = pictureChannels(before)
	}
	staysInEXR := job.layered && job.format.Name == nameEXR && job.source.format == nameEXR
	if staysInEXR && original != nil && isWide(original.Samples) && samples == job.source.samples {
		samples = original.Samples // A layer may mix integers with floats.
	}

	now := pictureChannels(job.picture)
	same := func(slot, x, y int) bool {
		return sameFloat(sampleFloat(now[slot].bits(x, y), now[slot].Samples), sampleFloat(then[slot].bits(x, y), then[slot].Samples))
	}
	wasMultiplied := job.source.alpha == unpremultipliedAlpha
	isMultiplied := alpha == unpremultipliedAlpha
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
	out.whole = holdsWholeNumbers(job.picture, slot)
	var clipped atomic.Bool
	parallelRows(window, func(y int) {
		for x := window.Min.X; x < window.Max.X; x++ {
			var bits uint64
			var clips bool
			inside := image.Pt(x, y).In(frame)
			switch {
			case original == nil && !inside && slot == 3:
				bits, _ = sampleBits(1, samples)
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
		job.note("values beyond the range of %s are clipped; --depth 32f keeps them", sampleTypes[samples].words)
	}
	return out
}

// sameFloat reports whether a value has passed through a device unchanged. A device may flush a denormal to zero, and may
// change the bits of a NaN.
func sameFloat(now, before float32) bool {
	const smallestNormal = 0x1p-126
	return now == before || now != now && before != before || now == 0 && max(before, -before) < smallestNormal
}
