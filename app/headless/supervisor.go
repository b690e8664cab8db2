package headless

import (
	"errors"
	"os"
	"os/exec"
	"sync"

	"example.com/kernelscope/internal/sys/child"
)

var (
	// ErrCrashLogged ends a supervised render whose kernel has faulted or timed out. It needs no message, since the next
	// process gives one.
	ErrCrashLogged = errors.New("a kernel has crashed")

	// ErrNoResult means that a supervised command ended before its render did.
	ErrNoResult = errors.New("the render has left no result")
)

// Supervisor runs a command without a window in a child process, so that a kernel which kills the child still gets a message.
// After a crash in a render it starts another child, which saves the frames before the crash and finishes the job.
type Supervisor struct {
	page    *child.StatusPage
	command func() *exec.Cmd

	lock    sync.Mutex
	process *child.Process
	stopped bool
}

// Supervise starts the first child. command must return a new child.Command on each call.
func Supervise(command func() *exec.Cmd) (*Supervisor, error) {
	page, err := child.NewStatusPage()
	if err != nil {
		return nil, err
	}
	process, err := child.Start(command(), page)
	if err != nil {
		page.Close()
		return nil, err
	}
	return &Supervisor{page: page, command: command, process: process}, nil
}

// Stop passes on a signal that ends the command. No other child is started after that. It is safe on any goroutine.
func (s *Supervisor) Stop(signal os.Signal) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.stopped = true
	s.process.Signal(signal)
}

// FramesDone returns the number of frames that the running child has written.
func (s *Supervisor) FramesDone() int {
	done, _ := s.page.Progress()
	return done
}

// Wait returns the last child's exit status, or an error that says how that child died.
func (s *Supervisor) Wait() (status int, err error) {
	for {
		status, died := s.process.Wait()
		if status == 0 && died == nil {
			return 0, nil
		}
		restarted, err := s.restartAfterCrash(died)
		if err != nil || !restarted {
			return status, errors.Join(died, err)
		}
	}
}

// Result returns what Render returned in the last child. Wait must have returned.
func (s *Supervisor) Result() (Report, error) {
	history, err := newRenderLog(s.page).read()
	switch {
	case err != nil:
		return Report{}, err
	case history.result == nil:
		return Report{}, ErrNoResult
	case history.result.Error != "":
		return Report{}, errors.New(history.result.Error)
	}
	return history.result.Report, nil
}

// Close frees the memory that the supervisor shares with its children.
func (s *Supervisor) Close() { s.page.Close() }

func (s *Supervisor) restartAfterCrash(died error) (restarted bool, err error) {
	log := newRenderLog(s.page)
	if died != nil {
		log.add(logRecord{Crash: &crash{Frame: s.page.Frame(), Error: died.Error()}})
	}
	history, err := log.read()

	s.lock.Lock()
	defer s.lock.Unlock()
	if err != nil || s.stopped || !history.began || !history.newCrash {
		return false, err
	}
	log.add(logRecord{Restart: true})
	process, err := child.Start(s.command(), s.page)
	if err != nil {
		return false, err
	}
	s.process = process
	return true, nil
}
