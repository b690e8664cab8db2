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

// run returns the exit status. Unlike other commands it leaves standard output and signals to the program.
func (c *watchCommand) run() int {
	job := watch.Job{Command: c.Program, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Signals: relayed(), Emulate: c.Emulate, Trace: c.Trace}
	job.Early = func(f watch.Finding) { say("so far: %s: %s, %s", f.Kind, f.Call, f.Object) }
	if c.JSON {
		job.Stdout = os.Stderr
	}
	report, err := watch.Run(context.Background(), job)
	if ran := report.Findings != nil; ran {
		tellWatched(report, c.Program[0])
		if c.JSON {
			err = errors.Join(err, printJSON(&session{out: os.Stdout}, report))
		}
	}
	if err != nil {
		say("%v", err)
	}
	if err != nil || !report.Passed() {
		return exitFailed
	}
	return 0
}

// relayed are the signals for the program. Those from the keyboard reach it by themselves, and a second would be one too many.
func relayed() <-chan os.Signal {
	caught := make(chan os.Signal, 8)
	passed := make(chan os.Signal, 8)
	for _, s := range append([]os.Signal{syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2}, stopSignals...) {
		if !signal.Ignored(s) { // as under nohup, which the program then inherits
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

func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

func tellWatched(r watch.Report, program string) {
	const shownOfAKind = 10
	seen := map[string]int{}
	for _, f := range r.Findings {
		seen[f.Kind]++
		if seen[f.Kind] == shownOfAKind+1 {
			say("%s: there are more; --json lists them all", f.Kind)
		}
		if seen[f.Kind] > shownOfAKind {
			continue
		}
		times := ""
		if f.Count > 1 {
			times = fmt.Sprintf(" (%d times)", f.Count)
		}
		say("%s: %s, %s%s\n    %s\n    fix: %s", f.Kind, f.Call, f.Object, times, f.Message, f.Fix)
	}
	for _, gap := range r.Unchecked {
		say("not checked: %s: %s", gap.What, gap.Why)
	}
	switch {
	case r.Signal != "":
		say("%s was ended by %s", program, r.Signal)
	case r.Status != 0:
		say("%s failed with status %d", program, r.Status)
	}
	say("%s", verdict(r))
}

func verdict(r watch.Report) string {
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
