package recovery

import (
	"math"
	"sync"
)

// journal is this window's recovery file. It is safe on any goroutine.
type journal struct {
	lock    sync.Mutex
	file    *lockedFile // nil until the first write
	latest  *State
	written int // The serial number of the state in the file.
	closed  bool
}

// write saves a state, unless a state with a higher serial number has been saved already.
func (j *journal) write(state *State, serial int) (err error) {
	j.lock.Lock()
	defer j.lock.Unlock()
	if j.closed || serial < j.written {
		return nil
	}
	j.latest = state
	j.written = serial
	if j.file == nil {
		j.file, err = createFile()
		if err != nil {
			return err
		}
	}
	return j.file.write(state)
}

// remember keeps a state in memory only.
func (j *journal) remember(state *State) {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.latest = state
}

// latestState returns a copy of the state that was last written or remembered, or an empty state.
func (j *journal) latestState() State {
	j.lock.Lock()
	defer j.lock.Unlock()
	if j.latest == nil {
		return State{Version: formatVersion}
	}
	return *j.latest
}

// writeLast saves a state that no later write replaces.
func (j *journal) writeLast(state *State) error {
	err := j.write(state, math.MaxInt)
	j.lock.Lock()
	defer j.lock.Unlock()
	j.closed = true
	return err
}

// remove deletes the file, unless it holds a state from writeLast.
func (j *journal) remove() {
	j.lock.Lock()
	defer j.lock.Unlock()
	if !j.closed {
		j.file.remove()
	}
	j.closed = true
}

// close leaves the file as it is, for a later window.
func (j *journal) close() {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.closed = true
	j.file.unlock()
}
