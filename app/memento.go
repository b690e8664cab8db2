package app

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/sys/files"
)

const (
	mementoVersion  = 1
	maxMementoBytes = 256 << 20
)

// memento is the work of one run, on disk for as long as that run has not ended in good order. Its paths are absolute.
type memento struct {
	Version int      `json:"version"`
	Args    []string `json:"args"`
	Folder  string   `json:"folder"`

	Text     string      `json:"pipeline,omitempty"` // empty if the kernels had not bound
	Inputs   []string    `json:"inputs,omitempty"`   // with Kernels, in its place
	Kernels  []string    `json:"kernels,omitempty"`
	File     string      `json:"file,omitempty"`
	FileSum  string      `json:"file_sum,omitempty"` // see pipelineFile.sum
	Modified bool        `json:"modified,omitempty"`
	Sheets   []keptSheet `json:"sources,omitempty"`
	Shown    [2]string   `json:"shown"` // a name and a port

	Frame  int    `json:"frame"`
	Paused bool   `json:"paused,omitempty"`
	Fault  string `json:"fault,omitempty"` // for which the run was started again
	Held   bool   `json:"held,omitempty"`  // running Frame again would repeat it

	claim *claim
}

type keptSheet struct {
	Path     string `json:"path"`
	Text     string `json:"text"`
	Base     string `json:"base"`
	Untitled bool   `json:"untitled,omitempty"`
}

// claim is the lock by which a living run owns a memento's file.
type claim struct {
	path string
	lock *os.File
}

func mementoFolder() string { return filepath.Join(stateFolder(), "recovery") }

func newClaim() (*claim, error) {
	if err := os.MkdirAll(mementoFolder(), 0o700); err != nil {
		return nil, err
	}
	return takeClaim(filepath.Join(mementoFolder(), fmt.Sprintf("%d-%d.json", time.Now().UnixMilli(), os.Getpid())))
}

func takeClaim(path string) (*claim, error) {
	lock, err := os.OpenFile(strings.TrimSuffix(path, ".json")+".lock", os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	// Unlike flock's, such a lock is not held by a child between its fork and its exec.
	if err := unix.FcntlFlock(lock.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}); err != nil {
		_ = lock.Close()
		return nil, err
	}
	return &claim{path, lock}, nil
}

// release leaves the memento for a later run.
func (c *claim) release() {
	if c != nil {
		_ = c.lock.Close()
	}
}

func (c *claim) discard() {
	if c != nil {
		_ = os.Remove(c.path)
		_ = os.Remove(c.lock.Name())
		c.release()
	}
}

func (c *claim) write(m *memento) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return files.WriteBytes(c.path, data)
}

// orphans claims the mementos of the runs that have died, newest first. One that cannot be read is left alone.
func orphans() (found []*memento) {
	entries, _ := os.ReadDir(mementoFolder())
	for _, entry := range slices.Backward(entries) {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		c, err := takeClaim(filepath.Join(mementoFolder(), entry.Name()))
		if err != nil {
			continue
		}
		m := &memento{claim: c}
		if data, err := files.Read(c.path, maxMementoBytes); err == nil && json.Unmarshal(data, m) == nil && m.Version == mementoVersion {
			found = append(found, m)
		} else {
			c.release()
		}
	}
	return found
}

func (m *memento) sameCommand() bool {
	return slices.Equal(m.Args, os.Args[1:]) && m.Folder == files.Absolute(".")
}

func (v *Viewer) memento() *memento {
	w := v.workspace
	m := &memento{
		Version: mementoVersion, Args: os.Args[1:], Folder: files.Absolute("."), Modified: v.journal.modified,
		Frame: v.player.last.frame, Paused: !v.player.playing,
	}
	if w.file != "" {
		m.File = files.Absolute(w.file)
		m.FileSum = v.pipelineFile.sum
	}
	for _, s := range v.sheets {
		if s.Unsaved() {
			m.Sheets = append(m.Sheets, keptSheet{s.key, s.Text, s.base, s.Untitled || s.Gone})
		}
	}
	if w.explicit {
		d := v.standpoint(w.document())
		d.Size = w.size
		m.Text, m.Shown = d.Text(""), [2]string{w.viewed().Name, w.viewed().Port}
		return m
	}
	for _, in := range w.asked.Inputs {
		m.Inputs = append(m.Inputs, pipelinefile.AbsoluteFootage(in))
	}
	for _, ref := range w.asked.Kernels {
		m.Kernels = append(m.Kernels, absoluteRef(ref))
	}
	return m
}
