// Package files reads with a size limit and writes by rename, with errors that name the file once.
package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// Draft is a hidden file that takes its real name only once it is whole.
type Draft struct {
	*os.File
	name   string // as the user gave it
	target string // with links followed
}

var drafts = struct {
	sync.Mutex
	open     map[*Draft]bool
	folders  map[string]bool
	announce func(prefix string)
}{open: map[*Draft]bool{}, folders: map[string]bool{}}

// draftName starts the name of every draft of this process, and of no other's.
var draftName = ".kernelscope-" + rand.Text()[:12]

// OnNewDraftFolder has announce called before the first draft in each folder, with what Sweep takes to remove them.
func OnNewDraftFolder(announce func(prefix string)) { drafts.announce = announce }

// Sweep removes the drafts that a process which has died left in a folder.
func Sweep(prefix string) {
	folder, start := filepath.Split(prefix)
	entries, _ := os.ReadDir(cmp.Or(folder, "."))
	for _, entry := range entries {
		if start != "" && strings.HasPrefix(entry.Name(), start) {
			_ = os.Remove(folder + entry.Name())
		}
	}
}

// NewDraft starts a file. An existing one will keep its permissions, and a link its target.
func NewDraft(path string) (*Draft, error) {
	d := &Draft{name: path, target: linkTarget(path)}
	if old, err := os.Stat(d.target); err == nil && !old.Mode().IsRegular() {
		return nil, d.failure(errNotAFile)
	} else if errors.Is(err, syscall.ELOOP) {
		return nil, d.failure(err)
	}
	drafts.Lock()
	defer drafts.Unlock()
	folder, _ := filepath.Split(d.target)
	prefix := folder + draftName
	if drafts.announce != nil && !drafts.folders[prefix] {
		drafts.folders[prefix] = true
		drafts.announce(prefix)
	}
	var err error
	d.File, err = os.OpenFile(prefix+rand.Text()[:14]+".tmp", os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, d.failure(err)
	}
	drafts.open[d] = true
	return d, nil
}

// linkTarget follows links to their end, which need not exist.
func linkTarget(path string) string {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = folder + next
		}
		path = next
	}
	return path
}

func (d *Draft) failure(err error) error {
	return fmt.Errorf("cannot write %s: %w", d.name, cause(err))
}

// Commit gives the file its name, or else removes it.
func (d *Draft) Commit() error {
	defer d.Discard()
	var err error
	if old, statErr := os.Stat(d.target); statErr == nil {
		err = d.Chmod(old.Mode().Perm())
	}
	if err = cmp.Or(err, d.Close()); err == nil {
		err = os.Rename(d.Name(), d.target)
	}
	if err != nil {
		return d.failure(err)
	}
	return nil
}

// Discard removes the file unless it has been committed.
func (d *Draft) Discard() {
	_ = d.Close()
	_ = os.Remove(d.Name())
	drafts.Lock()
	defer drafts.Unlock()
	delete(drafts.open, d)
}

// Abandon removes every draft and blocks all later ones. It is the last call before a forced exit.
func Abandon() {
	drafts.Lock()
	for d := range drafts.open {
		_ = os.Remove(d.Name())
	}
}

// Write makes path appear whole or not at all.
func Write(path string, fill func(io.Writer) error) error {
	d, err := NewDraft(path)
	if err != nil {
		return err
	}
	if err := fill(d.File); err != nil {
		d.Discard()
		return d.failure(err)
	}
	return d.Commit()
}

// Replaceable tells now what Write would tell after long work, and refuses a file that is there and does not start so.
// It is for a flag that is easily taken for a switch, and then gets an input's name.
func Replaceable(path, start, kind string) error {
	d, err := NewDraft(path)
	if err != nil {
		return err
	}
	d.Discard()
	if head, _ := Head(path, int64(len(start))); len(head) > 0 && string(head) != start {
		return fmt.Errorf("cannot write %s: it is there already and is no %s of ours; choose another name", path, kind)
	}
	return nil
}

// cause strips the operation and path, which may be those of the temporary file.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
