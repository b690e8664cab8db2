package signature

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Notes is what the comments beside a kernel or parameter say.
type Notes struct {
	Help string // the prose before the first tag
	Tags []Tag
}

// Tag is one "@name text" annotation.
type Tag struct {
	Name  string // in lower case
	Text  string // up to the next tag or the end of the line
	Place string
	By    Author
	Colon bool // a colon follows the name, as when kernel-doc describes a parameter
}

// Author is where a tag was written.
type Author string

// The authors. Flags and pipeline files make tags too, which override the kernel's own annotations.
const (
	Annotation Author = ""
	Flag       Author = "flag"
	Pipeline   Author = "pipeline"
)

// TagError is a mistake in a tag.
type TagError struct {
	Tag Tag
	Err error
}

func (e *TagError) Error() string {
	if e.Tag.By != Annotation {
		return fmt.Sprintf("%s: %v", e.Tag.Place, e.Err)
	}
	return fmt.Sprintf("%s: @%s: %v", e.Tag.Place, e.Tag.Name, e.Err)
}

func (e *TagError) Unwrap() error { return e.Err }

// Tag returns the last annotation with that name.
func (n Notes) Tag(name string) (found Tag, ok bool) {
	for _, tag := range n.Tags {
		if tag.Name == name {
			found = tag
			ok = true
		}
	}
	return found, ok
}

// All returns the annotations with that name, in the order in which they are written.
func (n Notes) All(name string) []Tag {
	return slices.DeleteFunc(slices.Clone(n.Tags), func(tag Tag) bool { return tag.Name != name })
}

// Has reports whether the annotation is there.
func (n Notes) Has(name string) bool {
	_, ok := n.Tag(name)
	return ok
}

// Wrap returns err as a mistake in this tag.
func (t Tag) Wrap(err error) error { return &TagError{t, err} }

// maxHelp is the length of help text after which further comments are not added to it.
const maxHelp = 1 << 14

var tagStart = regexp.MustCompile(`(?:^|\s)@([A-Za-z_]+)`)

// With returns the notes extended by a comment, which starts on the given line of the file.
func (n Notes) With(path string, row int, comment string) Notes {
	var help []string
	for i, line := range strings.Split(strings.TrimSuffix(comment, "*/"), "\n") {
		line = strings.TrimLeft(line, "/*!< \t")
		starts := append(tagStart.FindAllStringSubmatchIndex(line, -1), []int{len(line)})
		if len(n.Tags) == 0 {
			help = append(help, strings.Fields(line[:starts[0][0]])...)
		}
		for j, at := range starts[:len(starts)-1] {
			n.Tags = append(n.Tags, Tag{
				Name:  strings.ToLower(line[at[2]:at[3]]),
				Text:  strings.TrimSpace(strings.TrimLeft(line[at[3]:starts[j+1][0]], "=: \t")),
				Place: fmt.Sprintf("%s:%d", path, row+i),
				Colon: strings.HasPrefix(line[at[3]:], ":"),
			})
		}
	}
	if len(n.Help) < maxHelp {
		n.Help = strings.TrimSpace(n.Help + " " + strings.Join(help, " "))
	}
	return n
}
