package source

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// Load reads a file and the files that it includes. The options have been checked.
func (o Options) Load(path string) (*Source, error) {
	if IsModule(path) {
		return loadModule(path)
	}
	return o.load(path, nil)
}

// LoadText is Load for a text that is not on disk, and that includes only built-in headers.
func (o Options) LoadText(name, text string) (*Source, error) {
	return o.load(name, []File{{Path: name, Text: text, Fixed: true}})
}

func (o Options) load(path string, given []File) (*Source, error) {
	macros, defines := o.macros()
	l := loader{Options: o, source: Source{Files: given, Language: languageOf(path)}, once: map[string]bool{}, macros: macros, named: map[string]string{}}
	if err := l.expand(path); err != nil {
		return nil, err
	}
	l.source.Text = l.out.String()
	if defines != "" {
		l.source.Text = lineMarker(1, len(l.source.Files)) + defines + l.source.Text
		l.source.Files = append(l.source.Files, File{Path: DefinesFile, Text: defines, Fixed: true})
	}
	if err := l.source.checkGrowth(); err != nil {
		return nil, err
	}
	return &l.source, nil
}

var (
	includeLine = regexp.MustCompile(`^\s*#\s*include\b\s*(?:(?:"([^"]+)"|<([^>]+)>)(.*))?`)
	pragmaOnce  = regexp.MustCompile(`^\s*#\s*pragma\s+once\b`)
	branchLine  = regexp.MustCompile(`^\s*#\s*(else|elif|endif)\b`)
	headerMacro = regexp.MustCompile(`^\s*#\s*define\s+(\w+)\s+(["<][^">]+[">])`)
	includeName = regexp.MustCompile(`^\s*#\s*include\s+(\w+)`)
)

type loader struct {
	Options
	source   Source
	out      strings.Builder
	open     []string
	includes int
	once     map[string]bool
	macros   map[string]string // from -D
	named    map[string]string // macros of the source that name one; empty if they name several
}

func (l *loader) expand(path string) error {
	index, err := l.read(path)
	if err != nil {
		return err
	}
	id := files.Clean(path)
	l.open = append(l.open, id)
	defer func() { l.open = l.open[:len(l.open)-1] }()

	l.out.WriteString(lineMarker(1, index))
	inComment := false
	included := false
	for i, line := range strings.Split(PlainSpaces(l.source.Files[index].Text), "\n") {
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
			found, err := l.include(l.source.Files[index], i+1, match[1]+match[2])
			if err != nil {
				return err
			}
			if found {
				line = lineMarker(i+1, index) + match[3]
				included = true
			}
			if !found {
				l.source.Incomplete = true
				l.source.Hidden = l.source.Hidden || match[1]+match[2] == ""
			}
		}
		l.out.WriteString(line + "\n")
		if l.out.Len() > maxBytes {
			return fmt.Errorf("%s:%d: with its includes the program is past the limit of %d MiB", path, i+1, maxBytes>>20)
		}
	}
	return nil
}

func (l *loader) noteHeader(match []string) {
	name := match[1]
	header := match[2]
	if old, known := l.named[name]; known && old != header {
		header = "" // an #if may choose, and we cannot tell which way
	}
	l.named[name] = header
}

// spellOut replaces the macro in an #include, if its value is known.
func (l *loader) spellOut(line string) string {
	if macro := includeName.FindStringSubmatch(line); macro != nil {
		if header := cmp.Or(l.macros[macro[1]], l.named[macro[1]]); header != "" {
			return "#include " + header + line[len(macro[0]):]
		}
	}
	return line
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
	text := ""
	edited := false
	if len(l.Unsaved) > 0 {
		text, edited = l.Unsaved[files.Canonical(path)]
	}
	if !edited {
		_, text, err = Read(path)
		if err != nil {
			return 0, err
		}
	}
	l.depend(path)
	l.source.Files = append(l.source.Files, File{Path: path, Text: text})
	return len(l.source.Files) - 1, nil
}
