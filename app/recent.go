package app

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/userdir"
)

const maxRecent = 12

func recentFile() string { return filepath.Join(userdir.Config(), "recent.json") }

func readRecent() (paths []string) {
	if data, err := files.Read(recentFile(), 1<<20); err != nil || json.Unmarshal(data, &paths) != nil {
		return nil
	}
	return paths
}

// remember puts files at the head of the recent ones, which other windows share.
func (v *Viewer) remember(paths ...string) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		file, _ := splitRef(path)
		return file == "" || path == lastPipeline() || v.unsaved()[files.Canonical(file)] != "" && !files.Exists(file)
	})
	if !v.standalone() || userdir.Config() == "" || len(paths) == 0 {
		return
	}
	recent := readRecent()
	for _, path := range paths {
		path = pipelinefile.AbsoluteFootage(path)
		recent = slices.Insert(slices.DeleteFunc(recent, func(old string) bool { return old == path }), 0, path)
	}
	v.journal.recent = recent[:min(len(recent), maxRecent)]
	if data, err := json.MarshalIndent(v.journal.recent, "", "  "); err == nil {
		_ = files.WriteOwn(recentFile(), data) // a convenience
	}
}
