package source

import (
	"fmt"
	"io/fs"
	"slices"

	"example.com/kernelscope/internal/sys/files"
)

// include finds a header and expands it. It searches the current folder last, because compilers look there too.
// A header that is not found is left to the compiler, which knows whether the #include is in a branch that is taken.
func (l *loader) include(from File, line int, name string) (found bool, err error) {
	l.includes++
	if l.includes > maxIncludes {
		return false, fmt.Errorf("%s:%d: the program is past the limit of %d includes", from.Path, line, maxIncludes)
	}
	if name == "" {
		return false, nil // A macro with an unknown value names the header.
	}

	path := ""
	if !from.InMemory {
		path = l.inFolders(append([]string{files.Dir(from.Path), files.Dir(l.source.Name())}, l.Includes...), name)
	}
	if path == "" {
		path = l.builtIn(name)
	}
	if path == "" && !from.InMemory {
		path = l.inFolders([]string{""}, name)
		l.source.FromCurrentFolder = l.source.FromCurrentFolder || path != ""
	}

	switch {
	case path == "":
		return false, nil
	case l.once[path] || slices.Contains(l.open, path):
		return true, nil
	case len(l.open) > maxDepth:
		return false, fmt.Errorf("%s:%d: includes nest deeper than the limit of %d", from.Path, line, maxDepth)
	}
	if files.IsSpecial(path) {
		return false, fmt.Errorf("%s:%d: cannot include %s: it is a folder, a pipe or a device", from.Path, line, path)
	}
	return true, l.expand(path)
}

// inFolders returns the path of a header in the first folder that has it, or "". The program depends on every path
// that is tried.
func (l *loader) inFolders(folders []string, name string) string {
	for _, folder := range folders {
		path := files.Join(folder, name)
		l.depend(path)
		if files.Exists(path) || l.Unsaved[files.Canonical(path)] != "" {
			return path
		}
	}
	return ""
}

// builtIn adds a built-in header to the program's files and returns its path, or returns "" if there is no such header.
func (l *loader) builtIn(name string) string {
	if l.Headers == nil {
		return ""
	}
	text, err := fs.ReadFile(l.Headers, name)
	if err != nil {
		return ""
	}
	header := File{Path: BuiltInPrefix + name, Text: string(text), InMemory: true}
	if !slices.Contains(l.source.Files, header) {
		l.source.Files = append(l.source.Files, header)
	}
	return header.Path
}
