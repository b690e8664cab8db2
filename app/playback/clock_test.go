package playback

import (
	"slices"
	"testing"
	"time"
)

func TestLateFramesAreSkippedUnlessLaterFramesNeedThem(t *testing.T) {
	now := time.Now()
	for stateful, want := range map[bool]int{false: 14, true: 11} {
		c := clock{due: now.Add(-3500 * time.Millisecond)}
		frame, todo := c.tick(timeline{frame: 10, period: time.Second, advancing: true, stateful: stateful}, now)
		if frame != want || todo != runNextFrame {
			t.Errorf("with state %v, the clock goes to frame %d with work %d", stateful, frame, todo)
		}
	}
}

func TestSeekRunsThroughTheFramesThatStateNeeds(t *testing.T) {
	for _, c := range []struct {
		name   string
		from   timeline
		target int
		want   []int
	}{
		{"without state", timeline{frame: 5}, 2, []int{2}},
		{"forwards", timeline{frame: 5, stateful: true}, 7, []int{6, 7}},
		{"backwards", timeline{frame: 5, stateful: true}, 2, []int{0, 1, 2}},
		{"after the state is lost", timeline{frame: 1, stateful: true, stateLost: true}, 2, []int{0, 1, 2}},
		{"past the end", timeline{frame: 1, length: 4}, 4, []int{0}},
	} {
		clock := clock{seekTo: &c.target}
		var ran []int
		for {
			frame, todo := clock.tick(c.from, time.Now())
			if todo == noWork {
				break
			}
			ran = append(ran, frame)
			c.from.frame = frame
			c.from.stateLost = false
		}
		if !slices.Equal(ran, c.want) {
			t.Errorf("%s: frames %v ran, want %v", c.name, ran, c.want)
		}
	}
}
