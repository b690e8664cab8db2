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

// PendingFile is a file that gets its real name only when it is complete. Until then it has no name at all, so that not
// even a killed process leaves it behind. On a file system without unnamed files, such as NFS, it has a hidden name
// instead; see hidden.go.
type PendingFile struct {
	*os.File
	name   string // the real name, as the user gave it
	target string // the real name, with links resolved
	hidden string // the hidden name; empty while the file has no name
}

var pendingFiles = struct {
	sync.Mutex
	open map[*PendingFile]bool
}{open: map[*PendingFile]bool{}}

// NewPendingFile starts a file. If the path exists, the file keeps its permissions. If the path is a link, the link
// stays and its target is replaced.
func NewPendingFile(path string) (*PendingFile, error) {
	p := &PendingFile{name: path, target: linkTarget(path)}
	if IsStandardOutput(path) {
		p.target = filepath.Join(os.TempDir(), "standard output")
	} else if err := checkTarget(p.target); err != nil {
		return nil, p.failure(err)
	}

	pendingFiles.Lock()
	defer pendingFiles.Unlock()
	folder := p.folder()
	sweepOnce(folder)

	var err error
	p.File, err = os.OpenFile(cmp.Or(folder, "."), os.O_RDWR|unix.O_TMPFILE, 0o666)
	if err == nil {
		lock(p.File)
	} else {
		p.File, p.hidden, err = createHidden(folder)
	}
	if err != nil {
		return nil, p.failure(err)
	}
	pendingFiles.open[p] = true
	return p, nil
}

// checkTarget returns an error if the path is a loop of links, or exists and is not a regular file.
func checkTarget(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.Mode().IsRegular():
		return errNotAFile
	case errors.Is(err, syscall.ELOOP):
		return err
	}
	return nil
}

// folder returns the target's folder, which is either empty or ends in a slash.
func (p *PendingFile) folder() string {
	folder, _ := filepath.Split(p.target)
	return folder
}

// linkTarget follows a chain of links to its end, which need not exist.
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

func (p *PendingFile) failure(err error) error {
	return fmt.Errorf("cannot write %s: %w", p.name, cause(err))
}

// Commit gives the file its real name. If that fails, it removes the file.
func (p *PendingFile) Commit() error {
	defer p.Discard()
	finish := p.rename
	if IsStandardOutput(p.name) {
		finish = p.copyToStandardOutput
	}
	if err := finish(); err != nil {
		return p.failure(err)
	}
	return nil
}

func (p *PendingFile) rename() error {
	if old, err := os.Stat(p.target); err == nil {
		if err := p.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}

	// A network file system reports a full disk only when the file is closed. A second descriptor keeps the file locked
	// until after the rename.
	second, err := unix.FcntlInt(p.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(second)
	if err := p.Close(); err != nil {
		return err
	}

	pendingFiles.Lock()
	defer pendingFiles.Unlock()
	if p.hidden == "" {
		// linkat cannot replace a file, so the file first gets a hidden name and is then renamed.
		p.hidden = hiddenName(p.folder())
		unnamed := fmt.Sprint("/proc/self/fd/", second)
		if err := unix.Linkat(unix.AT_FDCWD, unnamed, unix.AT_FDCWD, p.hidden, unix.AT_SYMLINK_FOLLOW); err != nil {
			return err
		}
	}
	return os.Rename(p.hidden, p.target)
}

// Discard removes the file unless it has been committed.
func (p *PendingFile) Discard() {
	_ = p.Close()
	pendingFiles.Lock()
	defer pendingFiles.Unlock()
	p.removeHidden()
	delete(pendingFiles.open, p)
}

func (p *PendingFile) removeHidden() {
	if p.hidden != "" {
		_ = os.Remove(p.hidden)
	}
}

// AbandonPending removes every pending file, and never unlocks the mutex, so that no further file can be started or
// committed. It is the last call before a forced exit.
func AbandonPending() {
	pendingFiles.Lock()
	for pending := range pendingFiles.open {
		pending.removeHidden()
	}
}
