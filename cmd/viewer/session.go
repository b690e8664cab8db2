package main

import (
	"context"
	"errors"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/internal/sys/child"
)

// session is the state of the process, which Kong passes to each command's Run method.
type session struct {
	ctx        context.Context    // cancelled by a signal that asks the process to stop
	out        *os.File           // the real standard output; see redirectStdout
	writeGate  headless.WriteGate // lets abort stop the writing of output files
	statusPage *child.StatusPage  // nil unless this process is a supervised child
}

// abort ends the process from any goroutine, and leaves no file half written.
func (s *session) abort(err error) {
	s.writeGate.Shut()
	if !errors.Is(err, headless.ErrCrashLogged) {
		logf("%v", err)
	}
	s.exit(exitFailed)
}

// exit ends the process from any goroutine, without waiting for a kernel.
func (s *session) exit(status int) {
	s.statusPage.MarkCleanExit()
	os.Exit(status)
}

// initialEnvironment is the environment as it was at start-up, before anything in this process changed it.
var initialEnvironment = os.Environ()

// restart replaces this process by a new process with the same command line. It returns only if it fails.
func (s *session) restart() error {
	_ = unix.Dup2(int(s.out.Fd()), unix.Stdout)
	open, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range open { // an inherited descriptor of the driver would keep its dead context alive
		if fd, _ := strconv.Atoi(entry.Name()); fd > unix.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	return syscall.Exec(child.Self, os.Args, initialEnvironment)
}
