package debugadapter

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/google/go-dap"

	"example.com/kernelscope/app/debugsession"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
)

// sourceFile is a file of the node that is being debugged.
type sourceFile struct {
	source.File
	// forEditor has an absolute path if the file is on disk. Otherwise it has a reference, by which the editor asks for the text.
	forEditor dap.Source
}

func sourcesOf(session *debugsession.Session) (sources []sourceFile) {
	for i, file := range session.Frame.Node.Source.Files {
		forEditor := dap.Source{Name: filepath.Base(file.Path)}
		path, err := filepath.Abs(file.Path)
		if file.InMemory || err != nil || source.DiskFile(path) != path {
			forEditor.SourceReference = i + 1
			if !source.HasExtension(file.Path) && filepath.Ext(file.Path) != ".h" { // Editors choose the language by the ending.
				forEditor.Name += ".cl"
			}
		} else {
			forEditor.Path = path
		}
		sources = append(sources, sourceFile{file, forEditor})
	}
	return sources
}

// sameSource reports whether two descriptions mean one file. An editor may make up a path for a file that has a reference.
func sameSource(a, b dap.Source) bool {
	if a.SourceReference > 0 || b.SourceReference > 0 {
		return a.SourceReference == b.SourceReference
	}
	return files.Canonical(a.Path) == files.Canonical(b.Path)
}

// findSource returns the file that an editor means, or nil.
func (s *Server) findSource(wanted dap.Source) *sourceFile {
	i := slices.IndexFunc(s.sources, func(f sourceFile) bool { return sameSource(f.forEditor, wanted) })
	if i < 0 {
		return nil
	}
	return &s.sources[i]
}

// describeSource returns the file with a path of the record as the editor knows it, or nil.
func (s *Server) describeSource(path string) *dap.Source {
	i := slices.IndexFunc(s.sources, func(f sourceFile) bool { return f.Path == path })
	if i < 0 {
		return nil
	}
	return &s.sources[i].forEditor
}

func (s *Server) sourceText(arguments dap.SourceArguments) (*dap.SourceResponse, error) {
	wanted := dap.Source{SourceReference: arguments.SourceReference}
	if wanted.SourceReference == 0 && arguments.Source != nil {
		wanted = *arguments.Source
	}
	file := s.findSource(wanted)
	if file == nil {
		return nil, errors.New("the node that is being debugged has no such source")
	}
	return &dap.SourceResponse{Body: dap.SourceResponseBody{Content: file.Text}}, nil
}
