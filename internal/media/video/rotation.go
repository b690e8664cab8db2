package video

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/media/yuv"
)

// rotation holds the transposition and the flips that make stored frames upright. ffmpeg's automatic rotation is not
// used, because it ignores flips before version 5.
type rotation struct {
	filters      []string // the ffmpeg filters that apply the rotation; nil if the frames are stored upright
	transposed   bool     // rows become columns, before any flip
	flipX, flipY bool
}

// rotateSiting returns the chroma siting after the planes have been rotated. The subsampling must divide their size.
func (t rotation) rotateSiting(s yuv.Siting) yuv.Siting {
	if t.transposed {
		s = yuv.Siting{X: s.Y, Y: s.X}
	}
	if t.flipX {
		s.X = 1 - s.X
	}
	if t.flipY {
		s.Y = 1 - s.Y
	}
	return s
}

// parseDisplayMatrix reads a display matrix as ffprobe prints it: three rows, each after a label.
func parseDisplayMatrix(matrix string) (rotation, error) {
	var m []float64
	for word := range strings.FieldsSeq(matrix) {
		if v, err := strconv.ParseInt(word, 10, 32); err == nil {
			m = append(m, float64(v))
		}
	}
	if len(m) != 9 {
		return rotation{}, errors.New("its display matrix cannot be read")
	}

	// A stored (x, y) is shown at (a·x + c·y, b·x + d·y).
	a := m[0]
	b := m[1]
	c := m[3]
	d := m[4]
	straight := math.Abs(a) + math.Abs(d)
	crossed := math.Abs(b) + math.Abs(c)
	if 100*min(straight, crossed) > max(straight, crossed) {
		return rotation{}, errors.New("it is rotated by an angle that is no multiple of 90 degrees")
	}

	var t rotation
	if crossed > straight {
		t = rotation{filters: []string{"transpose=cclock_flip"}, transposed: true}
		a = c
		d = b
	}
	t.flipX = a < 0
	t.flipY = d < 0
	if t.flipX {
		t.filters = append(t.filters, "hflip")
	}
	if t.flipY {
		t.filters = append(t.filters, "vflip")
	}
	return t, nil
}
