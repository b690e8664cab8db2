package main

import (
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/internal/sys/child"
)

// runAsWard runs the command in a child, and outlives a kernel that kills that.
func runAsWard(args []string) (status int, ran bool) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, stopSignals...)
	defer signal.Stop(signals)
	supervisor, err := headless.Supervise(func() *exec.Cmd {
		cmd := child.Command("", args...)
		cmd.Stdin = os.Stdin
		cmd.Stdout = os.Stdout
		cmd.Stderr = os.Stderr
		return cmd
	})
	if err != nil {
		say("warning: %v; a kernel that crashes will end the run with no message", err)
		return 0, false
	}
	go func() {
		for s := range signals {
			supervisor.Stop(s)
		}
	}()
	status, err = supervisor.Wait()
	if err != nil {
		say("%v", err)
		return exitFailed, true
	}
	return status, true
}

var firstEnvironment = os.Environ()

// restart replaces this process with a new one of the same command. It returns only if it fails.
func (s *session) restart() error {
	_ = unix.Dup2(int(s.out.Fd()), unix.Stdout)
	open, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range open { // a driver's descriptor would keep its dead context alive
		if fd, _ := strconv.Atoi(entry.Name()); fd > unix.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	return syscall.Exec(child.Self, os.Args, firstEnvironment)
}
