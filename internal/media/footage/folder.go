package footage

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/files"
)

// HasExtension reports whether a file name has the extension of a picture or a video.
func HasExtension(path string) bool {
	return !IsTable(path) && (imagefile.HasPictureExtension(path) || video.HasExtension(path))
}

// InFolder returns a folder's pictures and videos in natural order. It is an error if there are none.
func InFolder(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		path := files.Join(folder, name)
		if !strings.HasPrefix(name, ".") && HasExtension(name) && !files.IsSpecial(path) {
			paths = append(paths, path)
		}
	}
	if paths == nil {
		return nil, fmt.Errorf("the folder %s has no picture or video", folder)
	}
	slices.SortFunc(paths, files.CompareNatural)
	return paths, nil
}
