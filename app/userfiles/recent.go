package userfiles

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/userdir"
)

const maxRecent = 12

// RecentFiles is the list of recently used files, which all of the user's windows share on disk.
type RecentFiles struct {
	paths []string
}

// LoadRecent reads the list. A list that cannot be read counts as empty.
func LoadRecent() *RecentFiles { return &RecentFiles{paths: readRecent()} }

// Paths returns absolute paths, the newest first.
func (r *RecentFiles) Paths() []string { return r.paths }

// Add moves files to the head of the list, and saves the list.
func (r *RecentFiles) Add(paths ...string) {
	if userdir.Config() == "" || len(paths) == 0 {
		return
	}

	// Another window may have added files since the list was loaded.
	recent := readRecent()
	for _, path := range paths {
		path = pipelinefile.AbsoluteInput(path)
		recent = slices.DeleteFunc(recent, func(old string) bool { return old == path })
		recent = slices.Insert(recent, 0, path)
	}
	r.paths = recent[:min(len(recent), maxRecent)]

	// The list is only a convenience, so a failure to save it is not reported.
	if data, err := json.MarshalIndent(r.paths, "", "  "); err == nil {
		_ = files.WriteInPrivateFolder(recentFile(), data)
	}
}

func recentFile() string { return filepath.Join(userdir.Config(), "recent.json") }

func readRecent() (paths []string) {
	data, err := files.Read(recentFile(), 1<<20)
	if err != nil {
		return nil
	}
	if err := json.Unmarshal(data, &paths); err != nil {
		return nil
	}
	return paths
}
