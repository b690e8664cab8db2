package keyframe

import (
	"cmp"
	"slices"
)

// The methods in this file return a new track and leave the old one as it is, so that an undo step can share a track.

// Find returns the index of the key at a frame. If there is none, it returns the index at which that key would stand.
func (t Track) Find(frame int) (index int, found bool) {
	return slices.BinarySearchFunc(t, frame, func(k Key, frame int) int { return cmp.Compare(k.Frame, frame) })
}

// WithKey adds a key, in place of any key at its frame.
func (t Track) WithKey(key Key) Track {
	others := t.Without(key.Frame)
	index, _ := others.Find(key.Frame)
	return slices.Insert(others, index, key)
}

// WithValue sets the value at a frame. A key that is there keeps its easing, and a new key is linear.
func (t Track) WithValue(frame int, value []float64) Track {
	key := Key{Frame: frame, Value: slices.Clone(value), Ease: Linear}
	if index, found := t.Find(frame); found {
		key.Ease = t[index].Ease
	}
	return t.WithKey(key)
}

// Without removes the key at a frame. It returns nil if no key is left.
func (t Track) Without(frame int) (rest Track) {
	for _, key := range t {
		if key.Frame != frame {
			rest = append(rest, key)
		}
	}
	return rest
}

// WithKeyMoved moves the key at one frame to another, in place of any key there. There must be a key at from.
func (t Track) WithKeyMoved(from, to int) Track {
	index, _ := t.Find(from)
	key := t[index]
	key.Frame = to
	return t.Without(from).WithKey(key)
}

// WithEasing changes the easing of the key at a frame, of which there must be one.
func (t Track) WithEasing(frame int, ease Easing) Track {
	index, _ := t.Find(frame)
	key := t[index]
	key.Ease = ease
	return t.WithKey(key)
}
