// Package keyframe moves a setting over time.
package keyframe

// Ease is how a value approaches a key from the one before.
type Ease string

// The eases.
const (
	Linear Ease = "linear"
	Smooth Ease = "smooth"
	Step   Ease = "step"
)

// Key is a value at a frame.
type Key struct {
	Frame int
	Value []float64
	Ease  Ease
}

// Track is at least one key, in order of frames. It holds its first value before them and its last after.
type Track []Key

// At writes a frame's value.
func (t Track) At(frame int, value []float64) {
	next := 0
	for next < len(t)-1 && t[next].Frame < frame {
		next++
	}
	copy(value, t[next].Value)
	if next == 0 || frame >= t[next].Frame {
		return
	}
	from := t[next-1]
	to := t[next]
	part := float64(frame-from.Frame) / float64(to.Frame-from.Frame)
	switch to.Ease {
	case Smooth:
		part = part * part * (3 - 2*part)
	case Step:
		part = 0
	default:
	}
	for i := range value {
		value[i] = from.Value[i] + part*(to.Value[i]-from.Value[i])
	}
}
