package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Clean is filepath.Clean, but ".." leads up from a link's target, as it does for the system.
// If the file is only where the spelling leads, that is taken: saved pipelines may mean it so.
func Clean(path string) string {
	spelled := filepath.Clean(path)
	end := strings.LastIndex(path+"/", "/../") + len("/..")
	if end < len("/..") {
		return spelled
	}
	above, err := filepath.EvalSymlinks(path[:end])
	if err != nil || same(above, filepath.Clean(path[:end])) || !Exists(path) && Exists(spelled) {
		return spelled
	}
	return filepath.Join(above, path[end:])
}

// Join is the Clean path of a name as seen from a folder. The name may be absolute.
func Join(folder, name string) string {
	if folder == "" || filepath.IsAbs(name) {
		return Clean(name)
	}
	return Clean(folder + "/" + name)
}

// Dir is the folder of the Clean path.
func Dir(path string) string { return filepath.Dir(Clean(path)) }

// Exists follows links.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func same(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

// Absolute leaves the path relative if the current folder is gone.
func Absolute(path string) string {
	current, _ := os.Getwd()
	return Join(current, path)
}

// Canonical is the absolute path, with the links followed in as much of it as exists.
func Canonical(path string) string {
	path = Absolute(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(Canonical(filepath.Dir(path)), filepath.Base(path))
}

// Unused returns the path, or the first like it with a number before the ending that neither is on disk nor taken.
func Unused(path string, taken func(string) bool) string {
	ending := filepath.Ext(path)
	for n, name := 2, path; ; n++ {
		if _, err := os.Lstat(name); err != nil && (taken == nil || !taken(name)) {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, ending), n, ending)
	}
}

// WriteBytes is Write for contents that are at hand.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteOwn is WriteBytes in a folder of this program's, which it makes if need be.
func WriteOwn(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return WriteBytes(path, data)
}

// KeepBeside saves a version of a file that is about to be given up, as NAME.LABEL.ENDING, and returns where.
func KeepBeside(path, label string, data []byte) (string, error) {
	ending := filepath.Ext(path)
	kept := Unused(strings.TrimSuffix(path, ending)+"."+label+ending, nil)
	return kept, WriteBytes(kept, data)
}

// IsFolder follows links.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsSpecial reports whether there is a folder, a device or a pipe at the path. Opening a pipe waits for its writer.
func IsSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}
