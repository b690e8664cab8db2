// Package frames reads frame ranges and the names of numbered files.
package frames

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

const maxFrame = 1<<31 - 1 // kernels get the number as an int

// Range is the frames from First to Last, ends included. The zero value is frame 0 alone.
type Range struct{ First, Last int }

// Count is the number of frames.
func (r Range) Count() int { return r.Last - r.First + 1 }

// ParseRange reads "N", the first N frames, or "A-B".
func ParseRange(text string) (Range, error) {
	from, to, isRange := strings.Cut(text, "-")
	first, err := strconv.Atoi(strings.TrimSpace(from))
	r := Range{0, first - 1}
	if err == nil && isRange {
		r.First = first
		r.Last, err = strconv.Atoi(strings.TrimSpace(to))
	}
	if err != nil || r.Last < r.First || r.Last > maxFrame || first < 0 {
		return Range{}, fmt.Errorf("%q is not a count such as 60 or a range such as 10-19, with frames from 0 to %d", text, maxFrame)
	}
	return r, nil
}

// Pattern is a file name that may hold one frame number, as %d or %04d. In such a name %% is a
// per cent sign; any other name is taken as it is, but for a folder that Typed has made text.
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

// Name is the file of one frame.
func (p Pattern) Name(frame int) string {
	if !p.Numbered() {
		if folder, name := filepath.Split(string(p)); escapedNumber.MatchString(folder) {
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

// Typed is the pattern for a name from the user. A folder that is there under its very name, such as 50%done, holds no number.
func Typed(path string) Pattern {
	for end := strings.LastIndexByte(path, '/'); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if folder := path[:end]; escapedNumber.MatchString(Literal(folder)) && files.IsFolder(folder) {
			return Pattern(Literal(folder) + path[end:])
		}
	}
	return Pattern(path)
}

// Literal is the part of a pattern that stands for that very text.
func Literal(text string) string { return strings.ReplaceAll(text, "%", "%%") }

var lastNumber = regexp.MustCompile(`(\d{1,9})(\D*)$`)

// PatternOf turns the last number in a file's name, before its ending, into a directive.
func PatternOf(path string) (Pattern, bool) {
	folder, name := filepath.Split(path)
	ending := filepath.Ext(name)
	m := lastNumber.FindStringSubmatchIndex(strings.TrimSuffix(name, ending))
	if m == nil {
		return "", false
	}
	number := "%d"
	if digits := m[3] - m[2]; digits > 1 && name[m[2]] == '0' {
		number = fmt.Sprintf("%%0%dd", digits)
	}
	return Pattern(Literal(folder+name[:m[2]]) + number + Literal(name[m[3]:])), true
}
