package source

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// Options are a compiler's -D and -I, and a common file. They are applied to the text, so no driver has to parse them.
type Options struct {
	Defines   []string          // NAME or NAME=VALUE
	Includes  []string          // folders
	Common    string            // a file whose text comes before the program's own; may be empty
	Unsaved   map[string]string // texts to use in place of the files on disk, by files.Canonical path
	Headers   fs.FS             // the built-in headers, searched after the folders of -I; may be nil
	Unguarded bool              // the program gets NoGuards
}

var macroName = regexp.MustCompile(`^[A-Za-z_]\w*(\([\w, .]*\))?$`)

// CheckDefine refuses a -D that would not make exactly one #define.
func CheckDefine(define string) error {
	name, value, _ := strings.Cut(define, "=")
	if !macroName.MatchString(strings.TrimSpace(name)) || strings.ContainsAny(value, "\r\n\x00") || strings.HasSuffix(value, `\`) || endsInComment(value, false) {
		return fmt.Errorf("%q is not NAME or NAME=VALUE on one line", define)
	}
	return nil
}

// CheckInclude refuses a folder that is not there.
func CheckInclude(folder string) error {
	if !files.IsFolder(folder) {
		return fmt.Errorf("there is no folder %s", folder)
	}
	return nil
}

// macros returns the values of -D by name, and as #define lines. If a name is given twice, the later value wins.
func (o Options) macros() (values map[string]string, text string) {
	values = map[string]string{}
	for _, define := range o.Defines {
		name, value, valued := strings.Cut(define, "=")
		name = strings.TrimSpace(name)
		if !valued {
			value = "1"
		}
		bare, _, _ := strings.Cut(name, "(")
		values[name] = value
		text += fmt.Sprintf("#undef %s\n#define %s %s\n", bare, name, value)
	}
	return values, text
}

// Edited returns a copy of the program with other text for the compiler. The new text must keep every line at the
// number that the #line directives give it.
func (s *Source) Edited(text string) *Source {
	edited := *s
	edited.Text = text
	return &edited
}
