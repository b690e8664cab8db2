package source

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// Load reads a file and the files that it includes. The options must have passed CheckDefine and CheckInclude.
func (o Options) Load(path string) (*Source, error) {
	if IsModule(path) {
		return o.loadModule(path)
	}
	return o.load(path, nil)
}

// LoadText is like Load, for a text that is not on disk. The text can include only built-in headers.
func (o Options) LoadText(name, text string) (*Source, error) {
	return o.load(name, []File{{Path: name, Text: text, InMemory: true}})
}

func (o Options) load(path string, given []File) (*Source, error) {
	macros, defines := o.macros()
	l := loader{Options: o, source: Source{Files: given}, once: map[string]bool{}, macros: macros, headerMacros: map[string]string{}}
	if err := l.expandMain(path); err != nil {
		return nil, err
	}

	if o.Unguarded {
		l.source.Guards = NoGuards
	}
	l.source.Language = LanguageOf(path, l.source.Files[0].Text)
	l.source.Text = l.out.String()
	l.source.Constants = macros
	if err := l.expandVertexShader(); err != nil {
		return nil, err
	}
	if defines != "" {
		start := lineMarker(1, len(l.source.Files)) + defines
		l.source.Text = start + l.source.Text
		if l.source.VertexText != "" {
			l.source.VertexText = start + l.source.VertexText
		}
		l.source.Files = append(l.source.Files, File{Path: DefinesFile, Text: defines, InMemory: true})
	}
	if err := l.source.checkExpansion(); err != nil {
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

// loader builds a Source by copying each included file in place of its #include.
type loader struct {
	Options
	source       Source
	out          strings.Builder
	open         []string          // the files that are being expanded, outermost first
	includes     int               // how many #include lines have been met
	once         map[string]bool   // the files that have #pragma once
	macros       map[string]string // the macros from -D
	headerMacros map[string]string // the source's macros that name a header; "" if a macro has several different values
}

// expandMain appends the common file, if there is one, and then the main file. The main file stays the first of the Files.
func (l *loader) expandMain(path string) error {
	if _, err := l.read(path); err != nil {
		return err
	}
	if l.Common != "" {
		if err := l.expand(l.Common); err != nil {
			return err
		}
	}
	return l.expand(path)
}

// expand appends a file to the output, with its includes expanded.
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
		mayBeDirective := !inComment && strings.Contains(line, "#")
		inComment = endsInComment(line, inComment)
		switch {
		case mayBeDirective && pragmaOnce.MatchString(line):
			l.once[id] = true
			line = ""
		case mayBeDirective && included && !inComment && branchLine.MatchString(line) && !strings.HasSuffix(line, `\`):
			// The compiler skips a #line in a branch that it does not take, so set the line number again.
			line += "\n" + strings.TrimSuffix(lineMarker(i+2, index), "\n")
		case mayBeDirective && headerMacro.MatchString(line):
			l.noteHeaderMacro(headerMacro.FindStringSubmatch(line))
		case mayBeDirective && includeLine.MatchString(line):
			line = l.expandIncludeMacro(line)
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
				l.source.HasComputedInclude = l.source.HasComputedInclude || match[1]+match[2] == ""
			}
		}
		l.out.WriteString(line + "\n")
		if l.out.Len() > maxBytes {
			return fmt.Errorf("%s:%d: with its includes the program is past the limit of %d MiB", path, i+1, maxBytes>>20)
		}
	}
	return nil
}

// expandVertexShader reads the vertex shader that lies beside an ISF shader, if there is one.
func (l *loader) expandVertexShader() error {
	main := l.source.Files[0]
	if _, isISF := ISFHeader(main.Text); !isISF || main.InMemory || l.source.Language != GLSL {
		return nil
	}
	stem := strings.TrimSuffix(main.Path, filepath.Ext(main.Path))
	for _, ending := range vertexExtensions {
		if path := l.inFolders([]string{""}, stem+ending); path != "" {
			l.out.Reset()
			clear(l.once)
			err := l.expand(path)
			l.source.VertexText = l.out.String()
			return err
		}
	}
	return nil
}

// noteHeaderMacro records a #define whose value is a header's name.
func (l *loader) noteHeaderMacro(match []string) {
	name := match[1]
	header := match[2]
	if old, known := l.headerMacros[name]; known && old != header {
		header = "" // An #if may choose between them, and only the compiler knows which way.
	}
	l.headerMacros[name] = header
}

// expandIncludeMacro replaces the macro in an #include by its value, if that is known.
func (l *loader) expandIncludeMacro(line string) string {
	if macro := includeName.FindStringSubmatch(line); macro != nil {
		if header := cmp.Or(l.macros[macro[1]], l.headerMacros[macro[1]]); header != "" {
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

// read returns the index of a file in the program, and loads the file if it is new. Unsaved text replaces the disk's.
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

	l.depend(DiskFile(path))
	l.source.Files = append(l.source.Files, File{Path: path, Text: text})
	return len(l.source.Files) - 1, nil
}
