package frames

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

var digits = regexp.MustCompile(`[0-9]+`)

// Existing returns the numbers of the first and last file of a numbered pattern. A gap between them is an error.
func (p Pattern) Existing() (Range, error) {
	folder, part := p.numberedPart()
	entries, err := os.ReadDir(folder)
	if err != nil {
		return Range{}, fmt.Errorf("cannot read %s: there is no folder %s that can be listed", p, folder)
	}
	// The text before the number may end in digits itself.
	before := len(strings.ReplaceAll(string(part)[:numberAt(string(part))], "%%", "%"))
	var numbers []int
	for _, entry := range entries {
		name := entry.Name()
		run := digits.FindString(name[min(before, len(name)):])
		for end := 1; end <= len(run); end++ {
			if n, err := strconv.Atoi(run[:end]); err == nil && part.Name(n) == name {
				numbers = append(numbers, n)
				break
			}
		}
	}
	if numbers == nil {
		return Range{}, fmt.Errorf("cannot read %s: no file has a name like %s; check the name and the number of digits", p, p.Name(1))
	}
	slices.Sort(numbers)
	for i, n := range numbers {
		if want := numbers[0] + i; n != want {
			return Range{}, fmt.Errorf("cannot read %s: %s is missing, between %d and %d", p, p.Name(want), numbers[0], numbers[len(numbers)-1])
		}
	}
	return Range{numbers[0], numbers[len(numbers)-1]}, nil
}

// From is a numbered pattern as seen from a folder, whose per cent signs stay text. It reads ".." as files.Clean does.
func (p Pattern) From(folder string) Pattern {
	fixed, rest := p.split()
	followed := Pattern(filepath.Join(Literal(files.Join(folder, fixed)), rest))
	if spelled := Pattern(filepath.Join(Literal(folder), string(p))); spelled != followed && !followed.exists() && spelled.exists() {
		return spelled
	}
	return followed
}

func (p Pattern) exists() bool {
	_, err := p.Existing()
	return err == nil
}

func numberAt(text string) int {
	for _, at := range directive.FindAllStringIndex(text, -1) {
		if text[at[0]:at[1]] != "%%" {
			return at[0]
		}
	}
	return len(text)
}

// numberedPart returns the first element of the path that holds the number, and the folder that it is in.
func (p Pattern) numberedPart() (folder string, part Pattern) {
	folder, rest := p.split()
	element, _, _ := strings.Cut(rest, "/")
	return files.Clean(folder), Pattern(element)
}

// split returns the folders before the number as a plain path, and the rest still as a pattern.
func (p Pattern) split() (folder, rest string) {
	text := string(p)
	start := strings.LastIndex(text[:numberAt(text)], "/") + 1
	return strings.ReplaceAll(text[:start], "%%", "%"), text[start:]
}
