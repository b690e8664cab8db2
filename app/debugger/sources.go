package debugger

import (
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/lang/source"
)

// builtFiles holds the files of the graph's kernels as they were last built. Every place that the debugger keeps is a line
// of these texts, which lag behind the editor while the user is typing.
type builtFiles struct {
	sources map[*workspace.Node]*source.Source
	byPath  map[string]source.File
	paths   map[string]string // The path of each file, by its workspace.SourceKey.
}

// update reads the files of the nodes that have been built since the last call. It returns the edits, by path.
func (b *builtFiles) update(nodes []*workspace.Node) (edits sourceEdits) {
	isNew := func(n *workspace.Node) bool { return b.sources[n] != n.Source }
	if len(nodes) == len(b.sources) && !slices.ContainsFunc(nodes, isNew) {
		return nil
	}

	old := *b
	*b = builtFiles{sources: map[*workspace.Node]*source.Source{}, byPath: map[string]source.File{}, paths: map[string]string{}}
	for _, n := range nodes {
		b.sources[n] = n.Source
		if n.Source == nil {
			continue
		}
		for _, file := range n.Source.Files {
			// Nodes that share a file are built one after the other, and the latest build has the newest text.
			if old.sources[n] != n.Source {
				b.byPath[file.Path] = file
			} else if _, found := b.byPath[file.Path]; !found {
				b.byPath[file.Path] = old.byPath[file.Path]
			}
			b.paths[workspace.SourceKey(file.Path)] = file.Path
		}
	}

	edits = sourceEdits{}
	for path, file := range b.byPath {
		if before, found := old.byPath[path]; found && before.Text != file.Text {
			edits[path] = NewLineMap(before.Text, file.Text)
		}
	}
	return edits
}

// sourceEdits holds the changes that a build has brought, by the file's path.
type sourceEdits map[string]LineMap

// move returns where a place is after the edits.
func (e sourceEdits) move(place replay.Place) replay.Place {
	if lines, edited := e[place.Path]; edited {
		place.Line, _ = lines.Line(place.Line)
	}
	return place
}

// usesFile reports whether a node's kernel is built from the file with that path. The node may be nil.
func usesFile(n *workspace.Node, path string) bool {
	hasPath := func(file source.File) bool { return file.Path == path }
	return n != nil && n.Source != nil && slices.ContainsFunc(n.Source.Files, hasPath)
}
