package signature

import (
	"fmt"
	"regexp"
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
}

// Tag returns the last annotation with that name.
func (n Notes) Tag(name string) (found Tag, ok bool) {
	for _, tag := range n.Tags {
		if tag.Name == name {
			found, ok = tag, true
		}
	}
	return found, ok
}

// Has reports whether the annotation is there.
func (n Notes) Has(name string) bool {
	_, ok := n.Tag(name)
	return ok
}

// Wrap says where an annotation went wrong.
func (t Tag) Wrap(err error) error { return fmt.Errorf("%s: @%s: %w", t.Place, t.Name, err) }

var tagStart = regexp.MustCompile(`(?:^|\s)@([A-Za-z_]+)`)

func parseNotes(path string, comments []token) (notes Notes) {
	var help []string
	for _, comment := range comments {
		for i, line := range strings.Split(strings.TrimSuffix(comment.text, "*/"), "\n") {
			line = strings.TrimLeft(line, "/*!< \t")
			starts := append(tagStart.FindAllStringSubmatchIndex(line, -1), []int{len(line)})
			if len(notes.Tags) == 0 {
				help = append(help, strings.Fields(line[:starts[0][0]])...)
			}
			for j, at := range starts[:len(starts)-1] {
				notes.Tags = append(notes.Tags, Tag{
					Name:  strings.ToLower(line[at[2]:at[3]]),
					Text:  strings.TrimSpace(strings.TrimLeft(line[at[3]:starts[j+1][0]], "=: \t")),
					Place: fmt.Sprintf("%s:%d", path, comment.line+i),
				})
			}
		}
	}
	notes.Help = strings.Join(help, " ")
	return notes
}
