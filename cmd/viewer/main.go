// Command viewer runs OpenCL image and geometry kernels on GL's own textures and buffers, in a window or headless.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/sys/unix"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/internal/sys/files"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// graceTime is how long an interrupted run may take to end by itself. A kernel cannot be stopped, only left.
const graceTime = 3 * time.Second

func init() { runtime.LockOSThread() } // GLFW and GL need the main thread

const summary = "Kernelscope runs OpenCL image and geometry kernels on GL's own textures and buffers."

const examples = `    viewer                        a demo
    viewer photo.jpg -k my.cl     a window that reloads my.cl when it is saved
    viewer render -i in.png -k invert -k my.cl --set gain=2 -o out.png
    viewer render look.toml --each 'photos/*.jpg' -o 'out/{name}.jpg'`

type commands struct {
	Version    kong.VersionFlag `help:"Print the version."`
	Completion completionFlag   `placeholder:"bash|zsh|fish" help:"Print the completion script for a shell."`
	Man        manFlag          `help:"Print the manual page."`

	View    viewCommand    `cmd:"" default:"withargs" help:"Open the window; a demo without any files. The word view may be left out."`
	Render  renderCommand  `cmd:"" help:"Render to files, without a display."`
	Doctor  doctorCommand  `cmd:"" help:"Say what shares on this machine, and why not."`
	Watch   watchCommand   `cmd:"" help:"Run another program, and check its use of GL sharing."`
	Inspect inspectCommand `cmd:"" help:"Show what each argument of a kernel would get."`
	Diff    diffCommand    `cmd:"" help:"Measure how far two pictures are apart."`
	List    listCommand    `cmd:"" help:"List the built-in kernels and their controls."`
	Bench   benchCommand   `cmd:"" help:"Time a frame on each route (3840x2160 rgba8 by default) and count leaks; or with -k, time kernels."`
}

// session is what every command gets.
type session struct {
	ctx   context.Context
	out   *os.File // the real standard output
	files headless.WriteGate
	board *child.StatusPage // nil unless this process is a ward
}

// abort ends the process from any goroutine, and leaves no file half written.
func (s *session) abort(err error) {
	s.files.Shut()
	if !errors.Is(err, headless.ErrCrashLogged) {
		say("%v", err)
	}
	s.board.MarkCleanExit()
	os.Exit(exitFailed)
}

func main() {
	isolation.ServeChild()
	board := child.InheritStatusPage()
	status := run(os.Args[1:], board)
	board.MarkCleanExit()
	os.Exit(status)
}

var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

func grammar(all *commands) *kong.Kong {
	return kong.Must(all, kong.Name("viewer"), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": version(), "codecs": strings.Join(video.Codecs, ", ")},
		kong.Description(summary+"\n\n"+examples))
}

func run(args []string, board *child.StatusPage) int {
	all := new(commands)
	parser := grammar(all)
	if len(args) > 1 && args[0] == completeWord {
		fmt.Print(complete(parser.Model.Node, args[1:]))
		return 0
	}
	command, err := parser.Parse(joinDashed(parser.Model.Node, args))
	if err != nil {
		say("%v; see viewer --help", err)
		return exitUsage
	}
	if command.Selected().Name == "watch" {
		return all.Watch.run()
	}
	if err := all.takeStandardInput(); err != nil {
		say("%v", err)
		return exitFailed
	}
	if name := command.Selected().Name; board == nil && (name == "render" || name == "inspect" || name == "bench" && all.Bench.timesKernels()) {
		if status, ran := runAsWard(args); ran {
			return status
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	defer stop()
	s := &session{ctx: ctx, out: claimStdout(), board: board}
	files.SetStandardOutput(s.out)
	defer context.AfterFunc(ctx, func() {
		time.Sleep(graceTime)
		s.abort(errors.New("interrupted"))
	})()

	err = command.Run(s)
	_, misused := errors.AsType[workspace.UsageError](err)
	_, badFlag := errors.AsType[*nodeflag.Error](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		say("interrupted")
	case !errors.Is(err, headless.ErrCrashLogged):
		say("%v", err)
	}
	if misused || badFlag {
		return exitUsage
	}
	return exitFailed
}

func say(format string, values ...any) { fmt.Fprintf(os.Stderr, "viewer: "+format+"\n", values...) }

// claimStdout points descriptor 1, where a kernel's printf goes, at standard error.
func claimStdout() *os.File {
	fd, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil || unix.Dup2(unix.Stderr, unix.Stdout) != nil {
		return os.Stdout
	}
	return os.NewFile(uintptr(fd), "standard output")
}

func printJSON[T any](s *session, document T) error {
	encoder := json.NewEncoder(s.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}
