package footage

import (
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/files"
)

// FilesAt returns the files that Open would now find for a path: those of a sequence, or else the path itself.
func FilesAt(path string) (paths []string) {
	pattern := frames.ParsePattern(path)
	if files.Exists(path) || !pattern.Numbered() {
		return []string{path}
	}
	numbers, err := pattern.Existing()
	for number := numbers.First; err == nil && number <= numbers.Last; number++ {
		paths = append(paths, pattern.Name(number))
	}
	return paths
}

// StampOf returns the present stamp of a file or a sequence.
func StampOf(path string) files.Stamp { return files.StampOf(FilesAt(path)...) }
