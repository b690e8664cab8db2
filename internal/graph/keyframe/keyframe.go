// Package keyframe animates a control. A Track is a list of keys (Key), between which it interpolates.
package keyframe

// Easing is how a value moves from the previous key to this key.
type Easing string

// The eases.
const (
	Linear Easing = "linear"
	Smooth Easing = "smooth"
	Step   Easing = "step"
)

// Apply returns how far a value has moved when a fraction of the time between two keys has passed.
func (e Easing) Apply(fraction float64) float64 {
	switch e {
	case Smooth:
		return fraction * fraction * (3 - 2*fraction)
	case Step:
		return 0
	default:
		return fraction
	}
}

// Key is a value at a frame.
type Key struct {
	Frame int
	Value []float64
	Ease  Easing
}

// Track is at least one key, in order of frames. It holds its first value before the first key, and its last value
// after the last key.
type Track []Key

// At writes the track's value at a frame into value.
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
	fraction := to.Ease.Apply(float64(frame-from.Frame) / float64(to.Frame-from.Frame))
	for i := range value {
		value[i] = from.Value[i] + fraction*(to.Value[i]-from.Value[i])
	}
}
