// Package frames parses what the user says about frames: a Range of frame numbers, a frame rate, and the Pattern that
// names a sequence of numbered files.
package frames

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

const maxFrame = 1<<31 - 1 // kernels get the frame number as a 32-bit int

// Range is the frames from First to Last, both included. The zero value is frame 0 alone.
type Range struct{ First, Last int }

// Count returns the number of frames.
func (r Range) Count() int { return r.Last - r.First + 1 }

// ParseRange reads "N", which means the first N frames, or "A-B".
func ParseRange(text string) (Range, error) {
	from, to, isRange := strings.Cut(text, "-")
	first, err := strconv.Atoi(strings.TrimSpace(from))
	r := Range{0, first - 1}
	if err == nil && isRange {
		r.First = first
		r.Last, err = strconv.Atoi(strings.TrimSpace(to))
	}
	if err != nil || r.Last < r.First || r.Last > maxFrame || first < 0 {
		return Range{}, fmt.Errorf("%q is not a count such as 60 or a range such as 10-19, with frames from 0 to %d",
			text, maxFrame)
	}
	return r, nil
}

// Pattern is a file name that may hold one frame number, as %d or %04d. In a name with a number, %% stands for a per
// cent sign. A name without a number is taken literally, except for a folder that ParsePattern has escaped.
type Pattern string

var (
	directive     = regexp.MustCompile(`%%|%0?[1-9]?d`)
	escapedNumber = regexp.MustCompile(`%%0?[1-9]?d`)
)

// Numbered reports whether each frame gets a name of its own.
func (p Pattern) Numbered() bool {
	for _, d := range directive.FindAllString(string(p), -1) {
		if d != "%%" {
			return true
		}
	}
	return false
}

// Name returns the file name for one frame.
func (p Pattern) Name(frame int) string {
	if !p.Numbered() {
		folder, name := filepath.Split(string(p))
		if escapedNumber.MatchString(folder) {
			return strings.ReplaceAll(folder, "%%", "%") + name
		}
		return string(p)
	}

	return directive.ReplaceAllStringFunc(string(p), func(d string) string {
		if d == "%%" {
			return "%"
		}
		width, _ := strconv.Atoi(d[1 : len(d)-1])
		return fmt.Sprintf("%0*d", width, frame)
	})
}

// ParsePattern returns the pattern for a name that the user typed. If a folder such as 50%done exists under that exact
// name, its name is escaped and so holds no frame number.
func ParsePattern(path string) Pattern {
	for end := strings.LastIndexByte(path, '/'); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		folder := path[:end]
		if escapedNumber.MatchString(Escape(folder)) && files.IsFolder(folder) {
			return Pattern(Escape(folder) + path[end:])
		}
	}
	return Pattern(path)
}

// Escape doubles the per cent signs in text, so that a pattern takes the text literally.
func Escape(text string) string { return strings.ReplaceAll(text, "%", "%%") }

var lastNumber = regexp.MustCompile(`(\d{1,9})(\D*)$`)

// PatternOf returns the pattern of the sequence that a file belongs to. The frame number is the last number in the
// file's name, before its extension. It reports false if there is no number.
func PatternOf(path string) (Pattern, bool) {
	folder, name := filepath.Split(path)
	extension := filepath.Ext(name)
	m := lastNumber.FindStringSubmatchIndex(strings.TrimSuffix(name, extension))
	if m == nil {
		return "", false
	}

	start := m[2]
	end := m[3]
	number := "%d"
	if end-start > 1 && name[start] == '0' {
		number = fmt.Sprintf("%%0%dd", end-start)
	}
	return Pattern(Escape(folder+name[:start]) + number + Escape(name[end:])), true
}
