package main

import (
	"os"
	"os/exec"
	"os/signal"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/internal/sys/child"
)

// needsSupervisor reports whether the named command runs in a supervised child. Those commands build or run the
// user's kernels without a window.
func (c *commands) needsSupervisor(name string) bool {
	return name == "render" || name == "debug" || name == "inspect" || name == "bench" && c.Bench.timesKernels()
}

// runSupervised runs the command line in a child process, so that this process can report a kernel that kills the
// child. ran is false if no child could be started; the caller then runs the command itself.
func runSupervised(args []string) (status int, ran bool) {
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
		logf("warning: %v; a kernel that crashes will end the run with no message", err)
		return 0, false
	}

	go func() {
		for s := range signals {
			supervisor.Stop(s)
		}
	}()
	status, err = supervisor.Wait()
	if err != nil {
		logf("%v", err)
		return exitFailed, true
	}
	return status, true
}
