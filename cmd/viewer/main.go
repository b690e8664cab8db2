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
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/sys/unix"

	"example.com/kernelscope/app"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// graceTime is how long an interrupted run may take to end by itself. A kernel cannot be stopped, only left.
const graceTime = 3 * time.Second

func init() { runtime.LockOSThread() } // GLFW and GL need the main thread

const examples = `    viewer                        a demo
    viewer photo.jpg -k my.cl     a window that reloads my.cl when it is saved
    viewer render -i in.png -k invert -k my.cl --set gain=2 -o out.png
    viewer render look.toml --each 'photos/*.jpg' -o 'out/{name}.jpg'`

type commands struct {
	View    viewCommand    `cmd:"" default:"withargs" help:"Open the window; a demo without any files. The word view may be left out."`
	Render  renderCommand  `cmd:"" help:"Render to files, without a display."`
	Inspect inspectCommand `cmd:"" help:"Show what each argument of a kernel would get."`
	Diff    diffCommand    `cmd:"" help:"Measure how far two pictures are apart."`
	List    listCommand    `cmd:"" help:"List the built-in kernels and their controls."`
	Bench   benchCommand   `cmd:"" help:"Time a frame on each route, and count leaks."`
}

// session is what every command gets.
type session struct {
	ctx   context.Context
	out   *os.File // the real standard output
	files app.Gate
}

func main() {
	app.ServeChild()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	parser := kong.Must(new(commands), kong.Name("viewer"), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Description("Kernelscope runs OpenCL image and geometry kernels on GL's own textures and buffers.\n\n"+examples))
	command, err := parser.Parse(args)
	if err != nil {
		say("%v; see viewer --help", err)
		return exitUsage
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	s := &session{ctx: ctx, out: claimStdout()}
	defer context.AfterFunc(ctx, func() {
		time.Sleep(graceTime)
		s.files.Shut()
		say("interrupted")
		os.Exit(exitFailed)
	})()

	err = command.Run(s)
	_, misused := errors.AsType[app.UsageError](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		say("interrupted")
	default:
		say("%v", err)
	}
	if misused {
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
