package recovery

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/internal/sys/files"
)

const maxFileBytes = 256 << 20

// lockedFile is a recovery file that this process owns. The lock ends with the process, which is how other windows know
// that the owner has died. The methods of a nil lockedFile do nothing.
type lockedFile struct {
	path string
	lock *os.File
}

func folder() string { return filepath.Join(userfiles.StateFolder(), "recovery") }

func createFile() (*lockedFile, error) {
	if err := os.MkdirAll(folder(), 0o700); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%d-%d.json", time.Now().UnixMilli(), os.Getpid())
	return lockFile(filepath.Join(folder(), name))
}

// lockFile fails if a running process owns the file.
func lockFile(path string) (*lockedFile, error) {
	lock, err := os.OpenFile(strings.TrimSuffix(path, ".json")+".lock", os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	// Unlike a lock from flock, this kind is not held by a child between its fork and its exec.
	if err := unix.FcntlFlock(lock.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}); err != nil {
		_ = lock.Close()
		return nil, err
	}
	return &lockedFile{path, lock}, nil
}

func (f *lockedFile) unlock() {
	if f != nil {
		_ = f.lock.Close()
	}
}

func (f *lockedFile) remove() {
	if f != nil {
		_ = os.Remove(f.path)
		_ = os.Remove(f.lock.Name())
		f.unlock()
	}
}

func (f *lockedFile) write(state *State) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return files.WriteBytes(f.path, data)
}

// read returns nil for a file that is damaged, or is of a later version.
func (f *lockedFile) read() *State {
	data, err := files.Read(f.path, maxFileBytes)
	if err != nil {
		return nil
	}
	state := &State{file: f}
	if err := json.Unmarshal(data, state); err != nil || state.Version != formatVersion {
		return nil
	}
	return state
}

// FindOrphans returns the states of the windows that have died, the newest first. The caller owns each state's file until
// it calls Release or Discard. A file that cannot be read is left alone.
func FindOrphans() (found []*State) {
	entries, _ := os.ReadDir(folder())
	for _, entry := range slices.Backward(entries) {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		file, err := lockFile(filepath.Join(folder(), entry.Name()))
		if err != nil {
			continue
		}
		if state := file.read(); state != nil {
			found = append(found, state)
		} else {
			file.unlock()
		}
	}
	return found
}
