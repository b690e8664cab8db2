package app

import (
	"errors"
	"os"
	"os/exec"
	"sync"

	"example.com/kernelscope/internal/sys/child"
)

// ErrCrashLogged ends a supervised render whose kernel has faulted or timed out. It needs no message, since the next process gives one.
var ErrCrashLogged = errors.New("a kernel has crashed")

// Supervisor runs a headless command in a child process, so that a kernel which kills that process still gets a message.
// After a crash in a render it starts another, which saves the frames before the crash, goes on with the next file, and makes the report.
type Supervisor struct {
	Board   *child.StatusPage
	command func() *exec.Cmd

	lock    sync.Mutex
	ward    *child.Process
	stopped bool
}

// Supervise starts the first process. command returns a new child.Command each time.
func Supervise(command func() *exec.Cmd) (*Supervisor, error) {
	board, err := child.NewStatusPage()
	if err != nil {
		return nil, err
	}
	ward, err := child.Start(command(), board)
	if err != nil {
		board.Close()
		return nil, err
	}
	return &Supervisor{Board: board, command: command, ward: ward}, nil
}

// Stop passes on a signal that ends the command, after which no other process is started. It is safe on any goroutine.
func (s *Supervisor) Stop(signal os.Signal) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.stopped = true
	s.ward.Signal(signal)
}

// Wait returns the last process's exit status, or how it has died.
func (s *Supervisor) Wait() (status int, err error) {
	for {
		status, died := s.ward.Wait()
		if status == 0 && died == nil {
			return 0, nil
		}
		if restarted, err := s.restart(died); err != nil || !restarted {
			return status, errors.Join(died, err)
		}
	}
}

func (s *Supervisor) restart(died error) (restarted bool, err error) {
	log := newRenderLog(s.Board)
	if died != nil {
		log.add(logRecord{Crash: &crash{Frame: s.Board.Frame(), Error: died.Error()}})
	}
	history, err := log.read()

	s.lock.Lock()
	defer s.lock.Unlock()
	if err != nil || s.stopped || !history.began || !history.crashed {
		return false, err
	}
	log.add(logRecord{Restart: true})
	ward, err := child.Start(s.command(), s.Board)
	if err != nil {
		return false, err
	}
	s.ward = ward
	return true, nil
}
