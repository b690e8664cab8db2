package files

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// PendingFile is a file that takes its real name only once it is whole. Until then it has no name at all, so that not even a process
// which is killed leaves it behind. On a file system that cannot do that, such as NFS, it has a hidden name; see hidden.go.
type PendingFile struct {
	*os.File
	name   string // as the user gave it
	target string // with links followed
	hidden string // its present name, or empty
}

var pendingFiles = struct {
	sync.Mutex
	open map[*PendingFile]bool
}{open: map[*PendingFile]bool{}}

// NewPendingFile starts a file. An existing one will keep its permissions, and a link its target.
func NewPendingFile(path string) (*PendingFile, error) {
	d := &PendingFile{name: path, target: linkTarget(path)}
	if IsStandardOutput(path) {
		d.target = filepath.Join(os.TempDir(), "standard output")
	} else if old, err := os.Stat(d.target); err == nil && !old.Mode().IsRegular() {
		return nil, d.failure(errNotAFile)
	} else if errors.Is(err, syscall.ELOOP) {
		return nil, d.failure(err)
	}

	pendingFiles.Lock()
	defer pendingFiles.Unlock()
	folder := d.folder()
	sweepOnce(folder)
	var err error
	d.File, err = os.OpenFile(cmp.Or(folder, "."), os.O_RDWR|unix.O_TMPFILE, 0o666)
	if err == nil {
		lock(d.File)
	} else if d.File, d.hidden, err = createHidden(folder); err != nil {
		return nil, d.failure(err)
	}
	pendingFiles.open[d] = true
	return d, nil
}

// folder is empty, or ends in a slash.
func (d *PendingFile) folder() string {
	folder, _ := filepath.Split(d.target)
	return folder
}

// linkTarget follows links to their end, which need not exist.
func linkTarget(path string) string {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		folder, _ := filepath.Split(path)
		if !filepath.IsAbs(next) {
			next = folder + next
		}
		path = next
	}
	return path
}

func (d *PendingFile) failure(err error) error {
	return fmt.Errorf("cannot write %s: %w", d.name, cause(err))
}

// Commit gives the file its name, or else removes it.
func (d *PendingFile) Commit() error {
	defer d.Discard()
	finish := d.rename
	if IsStandardOutput(d.name) {
		finish = d.copyToStandardOutput
	}
	if err := finish(); err != nil {
		return d.failure(err)
	}
	return nil
}

func (d *PendingFile) rename() error {
	if old, err := os.Stat(d.target); err == nil {
		if err := d.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	// A network file system reports a full disk only on closing. A second descriptor holds the lock until after the rename.
	second, err := unix.FcntlInt(d.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(second)
	if err := d.Close(); err != nil {
		return err
	}

	pendingFiles.Lock()
	defer pendingFiles.Unlock()
	if d.hidden == "" { // a link cannot replace a file, and so is made under another name first
		d.hidden = hiddenName(d.folder())
		if err := unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", second), unix.AT_FDCWD, d.hidden, unix.AT_SYMLINK_FOLLOW); err != nil {
			return err
		}
	}
	return os.Rename(d.hidden, d.target)
}

// Discard removes the file unless it has been committed.
func (d *PendingFile) Discard() {
	_ = d.Close()
	pendingFiles.Lock()
	defer pendingFiles.Unlock()
	d.removeHidden()
	delete(pendingFiles.open, d)
}

func (d *PendingFile) removeHidden() {
	if d.hidden != "" {
		_ = os.Remove(d.hidden)
	}
}

// Abandon removes every pending file and blocks all later ones. It is the last call before a forced exit.
func Abandon() {
	pendingFiles.Lock()
	for d := range pendingFiles.open {
		d.removeHidden()
	}
}
