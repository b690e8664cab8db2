// Package watch runs another program under an OpenCL loader layer and GL hooks, and reports its misuse of GL sharing.
//
// [Run] takes a [Job] and returns a [Report]. The layer, which is in interop/internal/layer, only records calls. The
// rules that judge the calls are in this package, and read each process's records while the process runs. The
// rules about a kernel's arguments use clang's tree of its source. They wait for clang while the other rules go on.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/trace"
)

// Job describes a program to watch.
type Job struct {
	Command        []string // the program and its arguments
	Env            []string // added to the environment of this process
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Signals        <-chan os.Signal // signals to pass on to the program
	Emulate        bool             // provide cl_khr_gl_sharing by copying, in place of the driver's own
	Trace          string           // if set, the file to write a Chrome trace to, as JSON

	// Early, if set, is called with the first finding of each kind, once the program has run on for a second after it.
	// Such a finding may still be withdrawn from the final report.
	Early func(Finding)
}

// Run runs the program to its end, or kills it when the context ends. If the program fails, that is not an error: the
// report has its status.
func Run(ctx context.Context, job Job) (Report, error) {
	if len(job.Command) == 0 {
		return Report{}, errors.New("there is no program to watch")
	}
	cmd := exec.CommandContext(ctx, job.Command[0], job.Command[1:]...)
	if cmd.Err != nil {
		return Report{}, startError(job.Command[0], cmd.Err)
	}

	s := &session{collector: collector{emulate: job.Emulate}, rings: map[string]*ring{}}
	if job.Trace != "" {
		if err := trace.CheckPath(job.Trace); err != nil {
			return Report{}, err
		}
		s.trace = new(trace.Trace)
	}

	var err error
	s.folder, err = os.MkdirTemp("", "kernelscope-watch-")
	if err != nil {
		return Report{}, fmt.Errorf("cannot make a folder for the records: %w; set TMPDIR to one that can be written", err)
	}
	s.folder = files.Absolute(s.folder) // the program may change its working directory
	defer os.RemoveAll(s.folder)

	cmd.Env, err = job.environment(s.folder)
	if err != nil {
		return Report{}, err
	}
	cmd.Stdin = job.Stdin
	cmd.Stdout = job.Stdout
	cmd.Stderr = job.Stderr
	cmd.WaitDelay = time.Second
	if err := s.runToEnd(cmd, job); err != nil {
		return Report{}, startError(job.Command[0], err)
	}
	report := s.conclude(ctx, cmd)

	if job.Trace == "" {
		return report, ctx.Err()
	}
	facts := map[string]string{"devices": strings.Join(report.Devices, "; "), "sharing": "the driver's own"}
	if report.Emulated {
		facts["sharing"] = "EMULATED"
	}
	return report, errors.Join(ctx.Err(), s.trace.Save(job.Trace, strings.Join(job.Command, " "), facts))
}

func startError(program string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot run %s: %w", program, err)
}
