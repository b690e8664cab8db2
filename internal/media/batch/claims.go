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

// Clash is an output that would replace an input or another output.
type Clash struct{ error }

type identity struct{ device, inode uint64 }

func identify(info fs.FileInfo) identity {
	stat, _ := info.Sys().(*syscall.Stat_t)
	return identity{stat.Dev, stat.Ino}
}

// Claims checks outputs before any is written. Links and other spellings of one file count as that file.
type Claims struct {
	inputs  map[identity]string
	owners  map[string]string // by resolved path
	folders map[string]string // resolved, by spelling
	missing []string
	making  bool
}

// NewClaims starts with no files. If making is set, folders that are missing are left for MakeFolders.
func NewClaims(making bool) *Claims {
	return &Claims{inputs: map[identity]string{}, owners: map[string]string{}, folders: map[string]string{}, making: making}
}

// Protect notes files that are read. All of them come before the first Claim.
func (c *Claims) Protect(paths ...string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil { // reading it will report a failure
			c.inputs[identify(info)] = path
		}
	}
}

// Claim reserves a name for the result of owner, and reports whether that result is there already. An empty file is no result.
func (c *Claims) Claim(name, owner string) (done bool, err error) {
	if files.IsStandardOutput(name) {
		return false, c.reserve(files.StandardOutput, name, owner)
	}
	folder, err := c.folder(name)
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
	case c.inputs[identify(old)] != "":
		return false, Clash{fmt.Errorf("writing %s would replace the input %s; choose another name", name, c.inputs[identify(old)])}
	default:
		resolved, _ = filepath.EvalSymlinks(resolved)
	}
	return exists && old.Size() > 0, c.reserve(resolved, name, owner)
}

func (c *Claims) reserve(resolved, name, owner string) error {
	if other, taken := c.owners[resolved]; taken {
		return Clash{fmt.Errorf("%s and %s would both be written to %s; give each a name of its own", other, owner, name)}
	}
	c.owners[resolved] = owner
	return nil
}

func (c *Claims) folder(name string) (string, error) {
	folder := files.Dir(name)
	if resolved, known := c.folders[folder]; known {
		return resolved, nil
	}
	resolved := files.Absolute(folder)
	info, err := os.Stat(folder)
	switch {
	case c.making && errors.Is(err, fs.ErrNotExist):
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

// MakeFolders makes those that the outputs lack.
func (c *Claims) MakeFolders() error {
	for _, folder := range c.missing {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return fmt.Errorf("cannot make the folder %s: %w", folder, errors.Unwrap(err))
		}
	}
	return nil
}

// RemoveEmptyFolders takes back those of MakeFolders into which nothing was written.
func (c *Claims) RemoveEmptyFolders() {
	for _, folder := range c.missing {
		_ = syscall.Rmdir(folder)
	}
}
