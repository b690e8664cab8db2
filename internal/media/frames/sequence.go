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

// Existing returns the numbers of the first and the last file that match a numbered pattern. A gap between them is an
// error.
func (p Pattern) Existing() (Range, error) {
	folder, part := p.numberedPart()
	entries, err := os.ReadDir(folder)
	if err != nil {
		return Range{}, fmt.Errorf("cannot read %s: there is no folder %s that can be listed", p, folder)
	}
	numbers := part.numbersIn(entries)
	if numbers == nil {
		return Range{}, fmt.Errorf("cannot read %s: no file has a name like %s; check the name and the number of digits",
			p, p.Name(1))
	}

	found := Range{numbers[0], numbers[len(numbers)-1]}
	for i, n := range numbers {
		if want := found.First + i; n != want {
			return Range{}, fmt.Errorf("cannot read %s: %s is missing, between %d and %d",
				p, p.Name(want), found.First, found.Last)
		}
	}
	return found, nil
}

// numbersIn returns the sorted frame numbers of the entries whose names match p, which is one element of a path.
func (p Pattern) numbersIn(entries []os.DirEntry) (numbers []int) {
	// The number is found by its position, since the text before it may end in digits too.
	prefix := strings.ReplaceAll(string(p)[:numberOffset(string(p))], "%%", "%")
	for _, entry := range entries {
		name := entry.Name()
		run := digits.FindString(name[min(len(prefix), len(name)):])
		for end := 1; end <= len(run); end++ {
			if n, err := strconv.Atoi(run[:end]); err == nil && p.Name(n) == name {
				numbers = append(numbers, n)
				break
			}
		}
	}
	slices.Sort(numbers)
	return numbers
}

// From resolves a numbered pattern relative to a folder, whose per cent signs are taken literally. It treats ".." as
// files.Clean does.
func (p Pattern) From(folder string) Pattern {
	fixed, rest := p.split()
	followed := Pattern(filepath.Join(Escape(files.Join(folder, fixed)), rest))
	lexical := Pattern(filepath.Join(Escape(folder), string(p)))
	if lexical != followed && !followed.exists() && lexical.exists() {
		return lexical
	}
	return followed
}

func (p Pattern) exists() bool {
	_, err := p.Existing()
	return err == nil
}

// numberOffset returns the offset of the frame number's directive in a pattern, or the pattern's length if it has none.
func numberOffset(text string) int {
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
	start := strings.LastIndex(text[:numberOffset(text)], "/") + 1
	return strings.ReplaceAll(text[:start], "%%", "%"), text[start:]
}
