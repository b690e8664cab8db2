package completion

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// Place is a position in one of a program's files.
type Place struct {
	File         source.File
	Line, Column int // They count from 1, and the column counts bytes.
}

var includeLine = regexp.MustCompile(`^\s*#\s*include\s*["<]([^">]+)`)

// Definition returns where the name at the cursor is declared. On an #include line, it returns the start of that file.
// The error tells the user why there is no such place.
func (p *Program) Definition(cursor int) (Place, error) {
	text := p.files[0].Text
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:cursor], '\n')+1:], "\n")
	if match := includeLine.FindStringSubmatch(line); match != nil {
		return p.startOfHeader(match[1])
	}

	start, end := wordAround(text, cursor)
	name := text[start:end]
	isNamed := func(s Symbol) bool { return s.Name == name }
	isMember := followsDot(text, start)
	locals := p.localsAt(start)
	if i := slices.IndexFunc(locals, isNamed); i >= 0 && !isMember {
		return p.placeOf(0, locals[i].offset), nil
	}

	isLikeliest := func(s Symbol) bool {
		return isNamed(s) && !s.isLocal() && !s.isPrototype && (s.Kind == Field) == isMember
	}
	isGlobal := func(s Symbol) bool { return isNamed(s) && !s.isLocal() }
	for _, fits := range []func(Symbol) bool{isLikeliest, isGlobal} {
		for file, symbols := range p.declared {
			if i := slices.IndexFunc(symbols, fits); i >= 0 {
				return p.placeOf(file, symbols[i].offset), nil
			}
		}
	}

	if i := slices.IndexFunc(p.builtIn, isNamed); i >= 0 {
		return Place{}, fmt.Errorf("%s is built in: %s", name, p.builtIn[i].Declaration())
	}
	if name == "" {
		return Place{}, errors.New("put the cursor on a name to go to its definition")
	}
	return Place{}, fmt.Errorf("%s is not declared in this file or in those that it is built with", name)
}

func (p *Program) startOfHeader(name string) (Place, error) {
	beside := filepath.Join(filepath.Dir(p.files[0].Path), name)
	for _, fits := range []func(source.File) bool{
		func(f source.File) bool {
			return filepath.Clean(f.Path) == beside || f.Path == source.BuiltInPrefix+name
		},
		func(f source.File) bool { return filepath.Base(f.Path) == filepath.Base(name) },
	} {
		if file := slices.IndexFunc(p.files, fits); file >= 0 {
			return p.placeOf(file, 0), nil
		}
	}
	return Place{}, fmt.Errorf("the last build did not read %s", name)
}

func (p *Program) placeOf(file, offset int) Place {
	line, column := source.LineAndColumn(p.files[file].Text, offset)
	return Place{File: p.files[file], Line: line, Column: column}
}
