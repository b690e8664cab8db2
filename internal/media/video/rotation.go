package video

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// turn makes stored frames upright. ffmpeg's own turning ignores flips before version 5.
type turn struct {
	filters      []string
	sideways     bool // rows become columns, before any flip
	flipX, flipY bool
}

// moved is where chroma lies once its planes are upright, if it divides the size.
func (t turn) moved(s chromaSiting) chromaSiting {
	if t.sideways {
		s = chromaSiting{x: s.y, y: s.x}
	}
	if t.flipX {
		s.x = 1 - s.x
	}
	if t.flipY {
		s.y = 1 - s.y
	}
	return s
}

// parseTurn reads a display matrix as ffprobe prints it: three rows, each after a label.
func parseTurn(matrix string) (turn, error) {
	var m []float64
	for word := range strings.FieldsSeq(matrix) {
		if v, err := strconv.ParseInt(word, 10, 32); err == nil {
			m = append(m, float64(v))
		}
	}
	if len(m) != 9 {
		return turn{}, errors.New("its display matrix cannot be read")
	}
	// A stored (x, y) is shown at (a·x + c·y, b·x + d·y).
	a := m[0]
	b := m[1]
	c := m[3]
	d := m[4]
	straight := math.Abs(a) + math.Abs(d)
	crossed := math.Abs(b) + math.Abs(c)
	if 100*min(straight, crossed) > max(straight, crossed) {
		return turn{}, errors.New("it is rotated by an angle that is no multiple of 90 degrees")
	}
	var t turn
	if crossed > straight {
		t = turn{filters: []string{"transpose=cclock_flip"}, sideways: true}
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
