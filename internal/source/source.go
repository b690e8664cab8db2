// Package source loads an OpenCL C file with its includes, and maps a compiler's log back to the user's files.
package source

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/files"
)

// Limits on one program, includes counted in.
const (
	maxBytes = 8 << 20
	maxDepth = 32
)

// File is the text of one file, with its byte-order mark dropped and its line ends made LF.
type File struct {
	Path string
	Text string
}

// Source is one program.
type Source struct {
	Files []File // the main file first
	// Text is what the compiler gets: includes are in line, and #line names each file by its
	// index, because compilers mangle some of the characters that paths hold.
	Text string
	// Depends lists the paths whose change calls for a reload, missing includes too.
	Depends []string
	// Incomplete means that an include was left to the compiler, so Text may not be all that it reads.
	Incomplete bool
}

// Name is the path of the main file.
func (s *Source) Name() string { return s.Files[0].Path }

// DefinesFile is the path of the File that holds the macros of -D.
const DefinesFile = "-D"

// Same reports whether two programs are sure to build alike, messages and all.
func (s *Source) Same(other *Source) bool {
	return other != nil && !s.Incomplete && s.Text == other.Text && slices.Equal(s.Files, other.Files)
}

// Current reports whether the program's files still hold what was loaded. unsaved is as in Options.
func (s *Source) Current(unsaved map[string]string) bool {
	return len(s.Depends) == 0 || !slices.ContainsFunc(s.Files, func(f File) bool {
		text, edited := unsaved[files.Canonical(f.Path)]
		if !edited {
			_, text, _ = Read(f.Path)
		}
		return f.Path != DefinesFile && text != f.Text
	})
}

var markerLine = regexp.MustCompile(`(?m)^#line \d+ "` + markerPrefix + `\d+"\n`)

// Flat is the program as one file, which needs no header and no -D.
func (s *Source) Flat() string { return markerLine.ReplaceAllString(s.Text, "") }

// FromText makes a program of text that is not on disk.
func FromText(name, text string) *Source {
	return &Source{Files: []File{{name, text}}, Text: lineMarker(1, 0) + text}
}

// Load reads a file and the files that it includes. The options have been checked.
func (o Options) Load(path string) (*Source, error) {
	macros, defines := o.macros()
	l := loader{once: map[string]bool{}, folders: o.Includes, unsaved: o.Unsaved, macros: macros, headers: map[string]string{}}
	if err := l.expand(path); err != nil {
		return nil, err
	}
	if l.source.Text = l.out.String(); defines != "" {
		l.source.Text = lineMarker(1, len(l.source.Files)) + defines + l.source.Text
		l.source.Files = append(l.source.Files, File{DefinesFile, defines})
	}
	return &l.source, nil
}

const markerPrefix = "kernelscope_file_"

func lineMarker(line, file int) string {
	return fmt.Sprintf("#line %d \"%s%d\"\n", line, markerPrefix, file)
}

var (
	includeLine = regexp.MustCompile(`^\s*#\s*include\b\s*(?:["<]([^">]+)[">](.*))?`)
	pragmaOnce  = regexp.MustCompile(`^\s*#\s*pragma\s+once\b`)
	branchLine  = regexp.MustCompile(`^\s*#\s*(else|elif|endif)\b`)
	headerMacro = regexp.MustCompile(`^\s*#\s*define\s+(\w+)\s+(["<][^">]+[">])`)
	includeName = regexp.MustCompile(`^\s*#\s*include\s+(\w+)`)
)

type loader struct {
	source  Source
	out     strings.Builder
	open    []string
	once    map[string]bool
	folders []string
	unsaved map[string]string
	macros  map[string]string // from -D
	headers map[string]string // macros of the source that name one; empty if they name several
}

func (l *loader) expand(path string) error {
	index, err := l.read(path)
	if err != nil {
		return err
	}
	id := filepath.Clean(path)
	l.open = append(l.open, id)
	defer func() { l.open = l.open[:len(l.open)-1] }()

	l.out.WriteString(lineMarker(1, index))
	inComment, included := false, false
	for i, line := range strings.Split(l.source.Files[index].Text, "\n") {
		live := !inComment && strings.Contains(line, "#")
		inComment = endsInComment(line, inComment)
		switch {
		case live && pragmaOnce.MatchString(line):
			l.once[id] = true
			line = ""
		case live && included && !inComment && branchLine.MatchString(line) && !strings.HasSuffix(line, `\`):
			// A #line in a branch not taken is skipped with it, so the count is set again.
			line += "\n" + strings.TrimSuffix(lineMarker(i+2, index), "\n")
		case live && headerMacro.MatchString(line):
			l.noteHeader(headerMacro.FindStringSubmatch(line))
		case live && includeLine.MatchString(line):
			line = l.spellOut(line)
			match := includeLine.FindStringSubmatch(line)
			found, err := l.include(path, match[1])
			if err != nil {
				return err
			}
			if found {
				line, included = lineMarker(i+1, index)+match[2], true
			}
			l.source.Incomplete = l.source.Incomplete || !found
		}
		l.out.WriteString(line + "\n")
		if l.out.Len() > maxBytes {
			return fmt.Errorf("%s:%d: with its includes the program is past the limit of %d MiB", path, i+1, maxBytes>>20)
		}
	}
	return nil
}

func (l *loader) noteHeader(match []string) {
	name, header := match[1], match[2]
	if old, known := l.headers[name]; known && old != header {
		header = "" // an #if may choose, and we cannot tell which way
	}
	l.headers[name] = header
}

// spellOut replaces the macro in an #include, if its value is known.
func (l *loader) spellOut(line string) string {
	if macro := includeName.FindStringSubmatch(line); macro != nil {
		if header := cmp.Or(l.macros[macro[1]], l.headers[macro[1]]); header != "" {
			return "#include " + header + line[len(macro[0]):]
		}
	}
	return line
}

// include expands a header. One that is not found is left to the compiler, which knows whether its branch is taken.
func (l *loader) include(from, name string) (found bool, err error) {
	if name == "" {
		return false, nil // a macro names it
	}
	candidates := []string{filepath.Join(filepath.Dir(from), name), filepath.Join(filepath.Dir(l.source.Name()), name)}
	for _, folder := range l.folders {
		candidates = append(candidates, filepath.Join(folder, name))
	}
	if filepath.IsAbs(name) {
		candidates = []string{filepath.Clean(name)}
	}
	for _, path := range candidates {
		l.depend(path)
		if _, err := os.Stat(path); err != nil && l.unsaved[files.Canonical(path)] == "" {
			continue
		}
		if l.once[path] || slices.Contains(l.open, path) {
			return true, nil
		}
		if len(l.open) > maxDepth {
			return false, fmt.Errorf("%s: includes nest deeper than the limit of %d", from, maxDepth)
		}
		return true, l.expand(path)
	}
	return false, nil
}

func (l *loader) depend(path string) {
	if !slices.Contains(l.source.Depends, path) {
		l.source.Depends = append(l.source.Depends, path)
	}
}

func (l *loader) read(path string) (index int, err error) {
	if i := slices.IndexFunc(l.source.Files, func(f File) bool { return f.Path == path }); i >= 0 {
		return i, nil
	}
	text, edited := "", false
	if len(l.unsaved) > 0 {
		text, edited = l.unsaved[files.Canonical(path)]
	}
	if !edited {
		if _, text, err = Read(path); err != nil {
			return 0, err
		}
	}
	l.depend(path)
	l.source.Files = append(l.source.Files, File{path, text})
	return len(l.source.Files) - 1, nil
}

// Read returns a source file's bytes, and its text as a File has it.
func Read(path string) (data []byte, text string, err error) {
	if data, err = files.Read(path, maxBytes); err != nil {
		return nil, "", err
	}
	text, ok := files.Text(data)
	if !ok {
		return data, "", fmt.Errorf("%s is not text; a kernel is OpenCL C source saved as UTF-8", path)
	}
	return data, text, nil
}

// endsInComment reports whether a block comment is open after the line.
func endsInComment(line string, inComment bool) bool {
	for i := 0; i < len(line); i++ {
		switch rest := line[i:]; {
		case inComment:
			if strings.HasPrefix(rest, "*/") {
				inComment = false
				i++
			}
		case strings.HasPrefix(rest, "//"):
			return false
		case strings.HasPrefix(rest, "/*"):
			inComment = true
			i++
		case rest[0] == '"' || rest[0] == '\'':
			i += LiteralLength(rest) - 1
		}
	}
	return inComment
}

// LiteralLength measures the string or character literal that starts text. An open one ends with its line.
func LiteralLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			return i
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}
