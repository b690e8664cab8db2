// Package watch runs another program under an OpenCL loader layer and GL hooks, and reports its misuse of GL sharing.
//
// The layer only records. The rules are here, and read each process's records while it runs.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/trace"
	"example.com/kernelscope/interop/internal/layer"
)

// Job is a program to watch.
type Job struct {
	Command        []string // the program and its arguments
	Env            []string // added to this process's
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Signals        <-chan os.Signal // are passed on to the program
	Emulate        bool             // give it cl_khr_gl_sharing by copying, in place of any that the driver has
	Trace          string           // a file for Chrome trace JSON
	// Early, if set, hears of the first finding of each kind once the program has outlived that by a second. It may yet be withdrawn.
	Early func(Finding)
}

// Run runs the program to its end, or kills it when the context ends. A program that fails is no error: the report tells of it.
func Run(ctx context.Context, job Job) (Report, error) {
	if len(job.Command) == 0 {
		return Report{}, errors.New("there is no program to watch")
	}
	cmd := exec.CommandContext(ctx, job.Command[0], job.Command[1:]...)
	if cmd.Err != nil {
		return Report{}, startFailure(job.Command[0], cmd.Err)
	}
	r := &run{ledger: ledger{emulate: job.Emulate}, rings: map[string]*ring{}}
	if job.Trace != "" {
		if err := trace.Check(job.Trace); err != nil {
			return Report{}, err
		}
		r.trace = new(trace.Trace)
	}
	var err error
	r.folder, err = os.MkdirTemp("", "kernelscope-watch-")
	if err != nil {
		return Report{}, fmt.Errorf("cannot make a folder for the records: %w; set TMPDIR to one that can be written", err)
	}
	r.folder = files.Absolute(r.folder) // the program may change its own
	defer os.RemoveAll(r.folder)
	cmd.Env, err = job.environment(r.folder)
	if err != nil {
		return Report{}, err
	}
	cmd.Stdin = job.Stdin
	cmd.Stdout = job.Stdout
	cmd.Stderr = job.Stderr
	cmd.WaitDelay = time.Second
	if err := r.follow(cmd, job); err != nil {
		return Report{}, startFailure(job.Command[0], err)
	}
	report := r.conclude(cmd)
	if job.Trace == "" {
		return report, ctx.Err()
	}
	facts := map[string]string{"devices": strings.Join(report.Devices, "; "), "sharing": "the driver's own"}
	if report.Emulated {
		facts["sharing"] = "EMULATED"
	}
	return report, errors.Join(ctx.Err(), r.trace.Save(job.Trace, strings.Join(job.Command, " "), facts))
}

func startFailure(program string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot run %s: %w", program, err)
}

func (job Job) environment(folder string) ([]string, error) {
	var both sync.WaitGroup
	if job.Emulate {
		both.Go(func() { _, _ = layer.Emulation() })
	}
	watcher, err := layer.Watcher()
	both.Wait()
	if err != nil {
		return nil, err
	}
	env := (&exec.Cmd{Env: append(os.Environ(), job.Env...)}).Environ()
	env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "KERNELSCOPE_WATCH") })
	surround := func(variable, before, after string) {
		parts := []string{before, "", after}
		for _, entry := range env {
			if value, ok := strings.CutPrefix(entry, variable+"="); ok {
				parts[1] = value
			}
		}
		env = append(env, variable+"="+strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), ":"))
	}
	emulation := ""
	if job.Emulate {
		emulation, err = layer.Emulation()
		if err != nil {
			return nil, err
		}
		env = append(env, "KERNELSCOPE_WATCH_EMULATES=1")
	}
	if job.Trace != "" {
		env = append(env, "KERNELSCOPE_WATCH_TRACES=1")
	}
	surround(layer.Variable, emulation, watcher)
	surround("LD_PRELOAD", "", watcher)
	surround("ASAN_OPTIONS", "verify_asan_link_order=0", "") // or it refuses to start behind a preloaded library
	return append(env, "KERNELSCOPE_WATCH="+folder, "KERNELSCOPE_WATCH_READER="+strconv.Itoa(os.Getpid())), nil
}

// follow reads records until the program has ended.
func (r *run) follow(cmd *exec.Cmd, job Job) error {
	// The death signal follows the starting thread, so that thread must outlive the program.
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	started := make(chan error)
	ended := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait()
			close(ended)
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	r.root = cmd.Process.Pid
	for pause := time.Duration(0); ; {
		select {
		case <-ended:
			return nil
		case s := <-job.Signals:
			_ = cmd.Process.Signal(s)
		case <-time.After(pause):
			pause = 20 * time.Millisecond
			if r.poll() {
				pause = time.Millisecond
			}
			if job.Early != nil {
				r.announce(job.Early)
			}
		}
	}
}
