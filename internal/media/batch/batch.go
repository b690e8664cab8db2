// Package batch supports jobs that run over many files. Expand finds the input files, Output names their results, and
// OutputChecker checks that no result would replace an input or another result.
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

// Expand returns the files that globs, folders and plain names stand for, with each file listed once. A folder stands
// for its pictures and videos. As in a shell, a hidden file is matched only by a pattern that starts with a dot.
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
			clean := files.Clean(path)
			if !seen[clean] {
				seen[clean] = true
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

// expand returns the files that one glob, folder or plain name stands for.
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
			if imagefile.HasPictureExtension(entry.Name()) || video.HasExtension(entry.Name()) {
				paths = append(paths, files.Join(pattern, entry.Name()))
			}
		}
		pattern = "*"
	}

	wantsHidden := filepath.Base(pattern)[0] == '.'
	return slices.DeleteFunc(paths, func(path string) bool {
		hidden := filepath.Base(path)[0] == '.'
		return files.IsSpecial(path) || hidden && !wantsHidden
	}), err
}

var globEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`)

// glob is like filepath.Glob. If the pattern matches nothing, it tries again with the name of an existing folder, such
// as "Trip [2024]", taken literally.
func glob(pattern string) ([]string, error) {
	paths, err := filepath.Glob(pattern)
	if len(paths) > 0 {
		return paths, err
	}

	for end := strings.LastIndexByte(pattern, '/'); end > 0; end = strings.LastIndexByte(pattern[:end], '/') {
		if files.IsFolder(pattern[:end]) {
			return filepath.Glob(globEscapes.Replace(pattern[:end]) + pattern[end:])
		}
	}
	return paths, err
}

// Output is the name of an output. It may hold a frame number and, in a job over many files, {name} and {ext}.
type Output struct {
	frames.Pattern
	File string // the input that {name} and {ext} refer to; empty unless the job runs over many files
}

// Name returns the file name for one frame. The number is filled in first, so that a per cent sign in the input's name
// is not taken for a directive.
func (o Output) Name(frame int) string {
	if o.File == "" {
		return o.Pattern.Name(frame)
	}
	base := filepath.Base(o.File)
	extension := filepath.Ext(o.File)
	placeholders := strings.NewReplacer(
		"{name}", strings.TrimSuffix(base, extension),
		"{ext}", strings.TrimPrefix(extension, "."),
	)
	return placeholders.Replace(o.Pattern.Name(frame))
}

// IsVideo reports whether all the frames go into one video file.
func (o Output) IsVideo() bool { return video.HasExtension(o.Name(0)) }
