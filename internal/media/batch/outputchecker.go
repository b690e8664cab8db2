package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/sys/files"
)

// OverwriteError is the error for an output that would replace an input or another output.
type OverwriteError struct{ error }

// fileID identifies a file, whatever path leads to it.
type fileID struct{ device, inode uint64 }

func fileIDOf(info fs.FileInfo) fileID {
	stat, _ := info.Sys().(*syscall.Stat_t)
	return fileID{stat.Dev, stat.Ino}
}

// OutputChecker checks the names of outputs before any output is written. All the links and paths that lead to one file count
// as that file.
type OutputChecker struct {
	inputs      map[fileID]string // the path of each protected file
	owners      map[string]string // who has claimed each resolved path
	folders     map[string]string // the resolved path of each folder that has been checked
	missing     []string          // the folders that MakeFolders is to make
	makeFolders bool              // a missing folder is not an error
}

// NewOutputChecker starts with no files. If makeFolders is set, a missing folder is not an error, and is left for MakeFolders.
func NewOutputChecker(makeFolders bool) *OutputChecker {
	return &OutputChecker{
		inputs:      map[fileID]string{},
		owners:      map[string]string{},
		folders:     map[string]string{},
		makeFolders: makeFolders,
	}
}

// Protect records files that are read, so that no output may replace them. Call it before the first Claim.
func (c *OutputChecker) Protect(paths ...string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil { // a failure is reported when the file is read
			c.inputs[fileIDOf(info)] = path
		}
	}
}

// CheckUnclaimed refuses an input that an output has claimed. It is for inputs that become known only after the claims.
func (c *OutputChecker) CheckUnclaimed(paths ...string) error {
	for _, path := range paths {
		resolved, err := filepath.EvalSymlinks(files.Absolute(path))
		if _, claimed := c.owners[resolved]; claimed && err == nil {
			return replacesInput(resolved, path)
		}
	}
	return nil
}

func replacesInput(output, input string) error {
	return OverwriteError{fmt.Errorf("writing %s would replace the input %s; choose another name", output, input)}
}

// Claim reserves a file name for the result of owner, and reports whether that result already exists. An empty file
// does not count as a result.
func (c *OutputChecker) Claim(name, owner string) (done bool, err error) {
	if files.IsStandardOutput(name) {
		return false, c.reserve(files.StandardOutput, name, owner)
	}
	folder, err := c.resolveFolder(name)
	if err != nil {
		return false, err
	}

	resolved := filepath.Join(folder, filepath.Base(name))
	old, err := os.Stat(name)
	exists := err == nil
	switch {
	case errors.Is(err, syscall.ENAMETOOLONG):
		return false, fmt.Errorf("cannot write %s: the name is too long", name)
	case !exists:
	case !old.Mode().IsRegular():
		return false, fmt.Errorf("cannot write %s: it is a folder or a device; choose another name", name)
	case c.inputs[fileIDOf(old)] != "":
		return false, replacesInput(name, c.inputs[fileIDOf(old)])
	default:
		resolved, _ = filepath.EvalSymlinks(resolved)
	}
	return exists && old.Size() > 0, c.reserve(resolved, name, owner)
}

// reserve gives a resolved path to an owner, unless another owner has it.
func (c *OutputChecker) reserve(resolved, name, owner string) error {
	if other, taken := c.owners[resolved]; taken {
		return OverwriteError{fmt.Errorf("%s and %s would both be written to %s; give each a name of its own",
			other, owner, name)}
	}
	c.owners[resolved] = owner
	return nil
}

// resolveFolder checks that the folder of an output can be written to, and returns its absolute path without links.
func (c *OutputChecker) resolveFolder(name string) (string, error) {
	folder := files.Dir(name)
	if resolved, known := c.folders[folder]; known {
		return resolved, nil
	}

	resolved := files.Absolute(folder)
	info, err := os.Stat(folder)
	switch {
	case c.makeFolders && errors.Is(err, fs.ErrNotExist):
		c.missing = append(c.missing, folder)
	case err != nil || !info.IsDir():
		return "", fmt.Errorf("cannot write %s: there is no folder %s; make it first", name, folder)
	default:
		if err := unix.Access(folder, unix.W_OK); err != nil {
			return "", fmt.Errorf("cannot write %s: %w; choose another folder", name, err)
		}
		resolved, err = filepath.EvalSymlinks(resolved)
		if err != nil {
			return "", err
		}
	}
	c.folders[folder] = resolved
	return resolved, nil
}

// MakeFolders makes the missing folders of the claimed outputs.
func (c *OutputChecker) MakeFolders() error {
	for _, folder := range c.missing {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return fmt.Errorf("cannot make the folder %s: %w", folder, errors.Unwrap(err))
		}
	}
	return nil
}

// RemoveEmptyFolders removes the folders that MakeFolders made, if nothing has been written into them.
func (c *OutputChecker) RemoveEmptyFolders() {
	for _, folder := range c.missing {
		_ = syscall.Rmdir(folder)
	}
}
