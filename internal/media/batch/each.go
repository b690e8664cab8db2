// Package batch finds the files of a folder job, names their outputs, and makes sure that those harm nothing.
package batch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/files"
)

// Expand lists, once each, the files that globs, folders and plain names stand for. A folder gives its pictures and videos.
// As in a shell, hidden files are matched only by a pattern that starts with a point.
func Expand(patterns []string) (paths []string, err error) {
	seen := map[string]bool{}
	for _, pattern := range patterns {
		found, err := expand(pattern)
		if err != nil {
			return nil, fmt.Errorf("--each %s: %w", pattern, err)
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("--each %s: it matches no file; check the pattern and the current folder", pattern)
		}
		for _, path := range found {
			if clean := files.Clean(path); !seen[clean] {
				seen[clean] = true
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

func expand(pattern string) (paths []string, err error) {
	info, err := os.Stat(pattern)
	switch {
	case err != nil:
		paths, err = glob(pattern)
	case !info.IsDir():
		return []string{pattern}, nil
	default:
		var entries []os.DirEntry
		entries, err = os.ReadDir(pattern)
		for _, entry := range entries {
			if imagefile.Readable(entry.Name()) || video.Named(entry.Name()) {
				paths = append(paths, files.Join(pattern, entry.Name()))
			}
		}
		pattern = "*"
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return files.IsSpecial(path) || filepath.Base(path)[0] == '.' && filepath.Base(pattern)[0] != '.'
	}), err
}

var globMarks = strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`)

// glob takes a folder such as "Trip [2024]" for its very name, if the pattern matches nothing otherwise.
func glob(pattern string) ([]string, error) {
	paths, err := filepath.Glob(pattern)
	for end := strings.LastIndexByte(pattern, '/'); len(paths) == 0 && end > 0; end = strings.LastIndexByte(pattern[:end], '/') {
		if files.IsFolder(pattern[:end]) {
			return filepath.Glob(globMarks.Replace(pattern[:end]) + pattern[end:])
		}
	}
	return paths, err
}

// Output is a name that may hold a frame's number and, for one file of many, {name} and {ext}.
type Output struct {
	frames.Pattern
	File string // empty outside a folder job
}

// Name is the file of one frame. The number goes in first, so that a per cent sign in the file's own name stays text.
func (o Output) Name(frame int) string {
	if o.File == "" {
		return o.Pattern.Name(frame)
	}
	base := filepath.Base(o.File)
	ending := filepath.Ext(o.File)
	return strings.NewReplacer("{name}", strings.TrimSuffix(base, ending), "{ext}", strings.TrimPrefix(ending, ".")).Replace(o.Pattern.Name(frame))
}

// Video reports whether all frames go into one video.
func (o Output) Video() bool { return video.Named(o.Name(0)) }
