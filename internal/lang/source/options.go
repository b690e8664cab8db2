package source

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// Options are a compiler's -D and -I. They are applied to the text, so no driver has to parse them.
type Options struct {
	Defines  []string          // NAME or NAME=VALUE
	Includes []string          // folders
	Unsaved  map[string]string // texts that stand in for files, by files.Canonical
	Headers  fs.FS             // built-in ones, which come after all folders; may be nil
}

var macroName = regexp.MustCompile(`^[A-Za-z_]\w*(\([\w, .]*\))?$`)

// CheckDefine refuses what could not be one #define.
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

// macros returns the values by name, and the same as source. Of two for one name the later wins.
func (o Options) macros() (values map[string]string, text string) {
	values = map[string]string{}
	for _, define := range o.Defines {
		name, value, valued := strings.Cut(define, "=")
		name = strings.TrimSpace(name)
		if !valued {
			value = "1"
		}
		bare, _, _ := strings.Cut(name, "(")
		values[name], text = value, text+fmt.Sprintf("#undef %s\n#define %s %s\n", bare, name, value)
	}
	return values, text
}

// Edited returns the program with other text for the compiler. That text must keep each line under its #line.
func (s *Source) Edited(text string) *Source {
	edited := *s
	edited.Text = text
	return &edited
}

var fileName = regexp.MustCompile(`(?i)\.(cl|ocl|opencl|comp|glsl|spv)(:\w+)?$`)

// Named reports whether the name is that of a kernel's or a shader's file, with or without a :KERNEL.
func Named(name string) bool { return fileName.MatchString(name) }
