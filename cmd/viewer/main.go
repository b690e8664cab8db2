// Command viewer runs OpenCL image and geometry kernels on GL's own textures and buffers, in a window or headless.
//
// This package only turns flags into calls of package app and its parts, and prints their results. Each command is a
// struct with a Run method in a file of the command's name, and commands.go lists them all. The other files hold what
// the commands share:
//
//   - flags.go and flagvalues.go: the groups of flags, and the types of their values.
//   - argscanner.go: a scanner for command lines that Kong cannot parse yet.
//   - session.go and supervise.go: the state of the process, and running a command in a supervised child.
//   - output.go, progress.go and stdio.go: messages, reports, and - as a file name.
//   - complete.go, man.go and version.go: the flags that print something and exit.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/internal/sys/files"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// graceTime is how long an interrupted run may take to end by itself. A running kernel cannot be cancelled, so after
// that time the process exits without waiting for it.
const graceTime = 3 * time.Second

func init() { runtime.LockOSThread() } // GLFW and GL need the main thread

func main() {
	isolation.ServeChild()
	statusPage := child.InheritStatusPage()
	status := run(os.Args[1:], statusPage)
	statusPage.MarkCleanExit()
	os.Exit(status)
}

var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// run runs a command line, and returns the exit status. statusPage is nil unless this process is a supervised child.
func run(args []string, statusPage *child.StatusPage) int {
	all := new(commands)
	parser := newParser(all)
	if len(args) > 1 && args[0] == completeWord {
		fmt.Print(complete(parser.Model.Node, args[1:]))
		return 0
	}
	command, err := parser.Parse(joinDashedValues(parser.Model.Node, args))
	if err != nil {
		logf("%v; see viewer --help", err)
		return exitUsage
	}

	if command.Selected().Name == "watch" {
		return all.Watch.run()
	}
	if err := all.bufferStandardInput(); err != nil {
		logf("%v", err)
		return exitFailed
	}
	if statusPage == nil && all.needsSupervisor(command.Selected().Name) {
		if status, ran := runSupervised(args); ran {
			return status
		}
	}
	return runInThisProcess(command, statusPage)
}

// runInThisProcess runs a parsed command until it ends or a signal stops it, and returns the exit status.
func runInThisProcess(command *kong.Context, statusPage *child.StatusPage) int {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	defer stop()
	s := &session{ctx: ctx, out: redirectStdout(), statusPage: statusPage}
	files.SetStandardOutput(s.out)
	cancelAbort := context.AfterFunc(ctx, func() {
		time.Sleep(graceTime)
		s.abort(errors.New("interrupted"))
	})
	defer cancelAbort()

	err := command.Run(s)
	_, misused := errors.AsType[workspace.UsageError](err)
	_, badFlag := errors.AsType[*nodeflag.Error](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		logf("interrupted")
	case !errors.Is(err, headless.ErrCrashLogged):
		logf("%v", err)
	}
	if misused || badFlag {
		return exitUsage
	}
	return exitFailed
}
