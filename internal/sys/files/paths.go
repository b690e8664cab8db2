package files

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Clean is like filepath.Clean, but ".." after a symbolic link leads up from the link's target, as it does for the
// operating system. If the file exists only where filepath.Clean puts it, that path is returned instead, since saved
// pipelines may rely on it.
func Clean(path string) string {
	lexical := filepath.Clean(path)
	lastUp := strings.LastIndex(path+"/", "/../")
	if lastUp < 0 {
		return lexical
	}

	end := lastUp + len("/..")
	parent, err := filepath.EvalSymlinks(path[:end])
	if err != nil || sameFile(parent, filepath.Clean(path[:end])) || !Exists(path) && Exists(lexical) {
		return lexical
	}
	return filepath.Join(parent, path[end:])
}

// Join resolves a name relative to a folder, and cleans the result as Clean does. The name may be absolute.
func Join(folder, name string) string {
	if folder == "" || filepath.IsAbs(name) {
		return Clean(name)
	}
	return Clean(folder + "/" + name)
}

// Dir returns the folder of a path, after cleaning the path as Clean does.
func Dir(path string) string { return filepath.Dir(Clean(path)) }

// Exists reports whether there is anything at the path. It follows links.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

// Absolute returns the absolute path. It leaves the path relative if the current folder no longer exists.
func Absolute(path string) string {
	current, _ := os.Getwd()
	return Join(current, path)
}

// Canonical returns the absolute path, with the links resolved in as much of it as exists.
func Canonical(path string) string {
	path = Absolute(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(Canonical(filepath.Dir(path)), filepath.Base(path))
}

// UnusedName returns the first of path, NAME-2.EXT, NAME-3.EXT and so on that is not on disk and for which taken
// reports false. taken may be nil.
func UnusedName(path string, taken func(string) bool) string {
	extension := filepath.Ext(path)
	name := path
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil && (taken == nil || !taken(name)) {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), n, extension)
	}
}

// IsFolder reports whether there is a folder at the path. It follows links.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsSpecial reports whether there is a folder, a device or a pipe at the path. Callers skip those, since opening a pipe
// blocks until it has a writer.
func IsSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}
