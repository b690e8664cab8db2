// Package userfiles names and writes the files that the viewer keeps for the user outside any project: snapshots of text
// that would otherwise be lost, the last pipeline, and the list of [RecentFiles] files.
package userfiles

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/userdir"
)

// StateFolder returns the user's state folder, or a temporary folder for a user who has no home.
func StateFolder() string {
	fallback := filepath.Join(os.TempDir(), fmt.Sprint("kernelscope-", os.Getuid()))
	return cmp.Or(userdir.State(), fallback)
}

// LastPipeline returns the path at which the window keeps the pipeline that it last closed.
func LastPipeline() string { return filepath.Join(StateFolder(), "last.toml") }

// SaveSnapshot writes a text to the state folder, and returns its path. The file's name starts with a hash of the text,
// so that no snapshot replaces a different one.
func SaveSnapshot(name, text string) (path string, err error) {
	sum := sha256.Sum256([]byte(text))
	path = filepath.Join(StateFolder(), "snapshots", fmt.Sprintf("%x-%s", sum[:5], name))
	return path, files.WriteInPrivateFolder(path, []byte(text))
}

// SaveSnapshotFolder is like SaveSnapshot, for texts that must lie side by side under their own names. It returns their folder.
func SaveSnapshotFolder(texts map[string]string) (folder string, err error) {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	folder = filepath.Join(StateFolder(), "snapshots", fmt.Sprintf("%x", sum[:5]))
	for name, text := range texts {
		if err := files.WriteInPrivateFolder(filepath.Join(folder, name), []byte(text)); err != nil {
			return "", err
		}
	}
	return folder, nil
}
