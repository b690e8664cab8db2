package keyframe

import (
	"reflect"
	"testing"
)

func TestEditsLeaveTheOldTrackAlone(t *testing.T) {
	sample := func() Track {
		return Track{{0, []float64{1}, Linear}, {5, []float64{2}, Smooth}, {9, []float64{3}, Linear}}
	}
	track := sample()
	for name, test := range map[string]struct{ got, want Track }{
		"a move past a key": {track.WithKeyMoved(5, 12), Track{track[0], track[2], {12, []float64{2}, Smooth}}},
		"a move onto a key": {track.WithKeyMoved(5, 0), Track{{0, []float64{2}, Smooth}, track[2]}},
		"another easing":    {track.WithEasing(9, Step), Track{track[0], track[1], {9, []float64{3}, Step}}},
	} {
		if !reflect.DeepEqual(test.got, test.want) {
			t.Errorf("%s gives %v, want %v", name, test.got, test.want)
		}
	}
	if !reflect.DeepEqual(track, sample()) {
		t.Errorf("the track has changed to %v", track)
	}
}
