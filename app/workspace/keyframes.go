package workspace

import (
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

// Keys returns a control's keyframes, or nil if it has none. The caller must not change the track.
func (n *Node) Keys(control int) keyframe.Track { return n.tracks[n.Kernel.Controls[control].Name] }

// CanHaveKeys reports whether a control may change from frame to frame. It may not if the plan depends on its value.
func (n *Node) CanHaveKeys(control int) bool {
	return !slices.Contains(n.Kernel.PlannedControls(), control)
}

// KeysWithValue returns a control's keyframes with those values at a frame. A new key of a menu has the easing Step, since
// the choices in between mean nothing.
func (n *Node) KeysWithValue(control, frame int, values []float64) keyframe.Track {
	keys := n.Keys(control)
	if _, found := keys.Find(frame); !found && n.Kernel.Controls[control].Menu != nil {
		return keys.WithKey(keyframe.Key{Frame: frame, Value: slices.Clone(values), Ease: keyframe.Step})
	}
	return keys.WithValue(frame, values)
}

// SetKeys replaces a control's keyframes, and gives the control its value in a frame. Without any keyframes, the control
// keeps the value that it has.
func (n *Node) SetKeys(control int, keys keyframe.Track, frame int) {
	c := n.Kernel.Controls[control]
	values := slices.Clone(n.Values[control])
	n.SetControl(control, values)
	n.Spec.Keys = slices.DeleteFunc(slices.Clone(n.Spec.Keys), func(t pipelinefile.Track) bool { return t.Name == c.Name })
	if len(keys) == 0 {
		return
	}

	n.tracks[c.Name] = keys
	keys.At(frame, values)
	c.Clamp(values)
	n.Spec.Keys = append(n.Spec.Keys, trackToFile(c, keys))
}

func trackToFile(c binding.Control, keys keyframe.Track) pipelinefile.Track {
	track := pipelinefile.Track{Name: c.Name}
	for _, key := range keys {
		value := pipelinefile.Entry{Text: formatValues(c, key.Value)}
		track.Keys = append(track.Keys, pipelinefile.Key{Frame: key.Frame, Value: value, Ease: key.Ease})
	}
	return track
}
