package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/interop/watch"
)

// watchCommand runs another program, and checks its use of GL sharing.
type watchCommand struct {
	Emulate bool     `help:"Give the program cl_khr_gl_sharing by copying, on any driver."`
	Trace   string   `placeholder:"FILE" help:"Write its OpenCL and GL calls as Chrome trace JSON."`
	JSON    bool     `help:"Print the report as JSON; the program's own output goes to standard error."`
	Program []string `arg:"" passthrough:"partial" help:"The program and its arguments, after --."`
}

func (c *watchCommand) Validate() error {
	if len(c.Program) > 0 && c.Program[0] == "--" {
		c.Program = c.Program[1:]
	}
	if len(c.Program) == 0 {
		return errors.New("name a program, as in: viewer watch -- ./app")
	}
	return nil
}

// run watches the program, and returns the exit status. Unlike the other commands it has no session, because standard
// output and signals belong to the watched program.
func (c *watchCommand) run() int {
	job := watch.Job{
		Command: c.Program, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Signals: signalsToForward(), Emulate: c.Emulate, Trace: c.Trace,
	}
	job.Early = func(f watch.Finding) { logf("so far: %s: %s, %s", f.Kind, f.Call, f.Object) }
	if c.JSON {
		job.Stdout = os.Stderr
	}

	report, err := watch.Run(context.Background(), job)
	if ran := report.Findings != nil; ran {
		logWatchReport(report, c.Program[0])
		if c.JSON {
			err = errors.Join(err, printJSON(&session{out: os.Stdout}, report))
		}
	}

	if err != nil {
		logf("%v", err)
	}
	if err != nil || !report.Passed() {
		return exitFailed
	}
	return 0
}

// signalsToForward returns the signals to send on to the program. It leaves out the keyboard's signals while this
// process is in the foreground, because the terminal sends those to the program too.
func signalsToForward() <-chan os.Signal {
	caught := make(chan os.Signal, 8)
	passed := make(chan os.Signal, 8)
	for _, s := range append([]os.Signal{syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2}, stopSignals...) {
		if !signal.Ignored(s) { // an ignored signal, as under nohup, stays ignored, and the program inherits that
			signal.Notify(caught, s)
		}
	}
	go func() {
		for s := range caught {
			if s != os.Interrupt && s != syscall.SIGQUIT || !inForeground() {
				passed <- s
			}
		}
	}()
	return passed
}

// inForeground reports whether this process is in its terminal's foreground process group.
func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

// logWatchReport prints the findings, what could not be checked, how the program ended, and the verdict.
func logWatchReport(r watch.Report, program string) {
	const maxPerKind = 10
	seen := map[string]int{}
	for _, f := range r.Findings {
		seen[f.Kind]++
		if seen[f.Kind] == maxPerKind+1 {
			logf("%s: there are more; --json lists them all", f.Kind)
		}
		if seen[f.Kind] > maxPerKind {
			continue
		}
		times := ""
		if f.Count > 1 {
			times = fmt.Sprintf(" (%d times)", f.Count)
		}
		logf("%s: %s, %s%s\n    %s\n    fix: %s", f.Kind, f.Call, f.Object, times, f.Message, f.Fix)
	}

	for _, gap := range r.Unchecked {
		logf("not checked: %s: %s", gap.What, gap.Why)
	}
	switch {
	case r.Signal != "":
		logf("%s was ended by %s", program, r.Signal)
	case r.Status != 0:
		logf("%s failed with status %d", program, r.Status)
	}
	logf("%s", watchVerdict(r))
}

// watchVerdict sums up a report in one line.
func watchVerdict(r watch.Report) string {
	var text string
	n := len(r.Findings)
	switch {
	case n == 1:
		text = "1 finding"
	case n > 1:
		text = fmt.Sprint(n, " findings")
	case !r.Watched:
		return "the run could not be checked"
	case len(r.Unchecked) > 0:
		text = "no findings in what was checked"
	default:
		text = "no findings"
	}
	if len(r.Devices) > 0 {
		text += " on " + strings.Join(r.Devices, " and ")
	}
	if r.Emulated {
		text += "; sharing was EMULATED"
	}
	return text
}
