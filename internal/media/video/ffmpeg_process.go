package video

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// ErrNoFFmpeg means that ffmpeg or ffprobe is not on the PATH.
var ErrNoFFmpeg = errors.New("video needs ffmpeg and ffprobe; install them, as with `sudo apt install ffmpeg`")

const (
	pipeBytes     = 1 << 20  // the largest pipe buffer that Linux gives an ordinary user by default
	maxErrorLines = 4        // how many of the last logged errors go into a message
	longestLine   = 64 << 20 // ffprobe prints a tag of any length on one line
)

// harmlessError matches the errors that ffmpeg logs about files whose frames are intact.
var harmlessError = regexp.MustCompile(`mmco: unref short failure|number of reference frames .* exceeds max|` +
	`SEI type \d+ size \d+ truncated|unable to decode APP fields|Referenced QT chapter track not found|` +
	`timescale not set|Missing key frame while searching|Cannot find an index entry before|` +
	`Application provided duration: -9223372036854775808 |` + // from ffmpeg 4.4, about a chapter track
	`Error parsing Opus packet header|Invalid timestamps|no version information available`)

var (
	memoryAddress = regexp.MustCompile(` @ 0x[0-9a-f]+`)           // a memory address in a log line
	printedNumber = regexp.MustCompile(`^(?:\[\w+\] )*(\d+\.0+)$`) // a log line that a filter's print() wrote
)

// process is a running ffmpeg or ffprobe.
type process struct {
	name   string
	ctx    context.Context
	cancel context.CancelFunc
	pipe   *os.File      // our end of its standard input or output
	done   chan struct{} // closed when the program has ended
	exit   error         // the result of waiting for the program; valid once done is closed

	// The log is a file, not a pipe, so that everything logged before a frame can be read as soon as the frame arrives.
	log        *os.File
	logRead    int64     // how many bytes of the log have been parsed
	lastErrors []string  // the last distinct errors in the log
	printed    []float64 // the numbers that print() wrote from a filter's expression
}

// pipeDirection says whether the pipe is the child's standard output or its standard input.
type pipeDirection bool

const (
	fromChild pipeDirection = false
	toChild   pipeDirection = true
)

// inheritedFile returns the name by which the child opens the nth file given to startProcess. The user's own file names
// never reach ffmpeg.
func inheritedFile(n int) string { return fmt.Sprintf("file:/proc/self/fd/%d", 3+n) }

func findProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is not on the PATH: %w", name, ErrNoFFmpeg)
	}
	return path, nil
}

// memoryFile makes a file that has no name on any disk.
func memoryFile(data []byte) (*os.File, error) {
	fd, err := unix.MemfdCreate("video", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), "a file in memory")
	if _, err := f.Write(data); err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}

// startProcess starts a program that is killed when ctx is cancelled or this process dies. The caller must stop it.
func startProcess(
	ctx context.Context, name string, args []string, direction pipeDirection, files ...*os.File,
) (*process, error) {
	path, err := findProgram(name)
	if err != nil {
		return nil, err
	}
	log, err := memoryFile(nil)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", name, err)
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		_ = log.Close()
		return nil, fmt.Errorf("cannot start %s: %w", name, err)
	}

	childCtx, cancel := context.WithCancel(ctx)
	args = append([]string{"-hide_banner", "-v", "repeat+error"}, args...)
	cmd := exec.CommandContext(childCtx, path, args...)
	if direction == toChild {
		ours, theirs = theirs, ours
		cmd.Stdin = theirs
	} else {
		cmd.Stdout = theirs
	}
	defer theirs.Close()
	_, _ = unix.FcntlInt(theirs.Fd(), unix.F_SETPIPE_SZ, pipeBytes)
	cmd.Stderr = log
	cmd.ExtraFiles = files
	cmd.Env = ffmpegEnvironment()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

	p := &process{name: name, ctx: ctx, cancel: cancel, pipe: ours, log: log, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends Pdeathsig when the thread that started the child ends, so that thread must outlive the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.done)
		err := cmd.Start()
		started <- err
		if err == nil {
			p.exit = cmd.Wait()
		}
	}()
	if err := <-started; err != nil {
		p.stop()
		return nil, fmt.Errorf("cannot start %s: %w", name, err)
	}
	return p, nil
}

// ffmpegEnvironment returns this process's environment, changed so that ffmpeg logs without colour and writes no
// report file.
func ffmpegEnvironment() []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "FFREPORT=") })
	return append(env, "AV_LOG_FORCE_NOCOLOR=1")
}

// loggedError returns the last errors that the program has logged so far, or nil. The exit status is not enough, since
// ffmpeg exits with 0 after many errors, a full disk among them.
func (p *process) loggedError() error {
	if info, err := p.log.Stat(); err == nil && info.Size() > p.logRead {
		p.readLog(info.Size())
	}
	if len(p.lastErrors) == 0 {
		return nil
	}
	return fmt.Errorf("%s said: %s", p.name, strings.Join(p.lastErrors, "; "))
}

// inheritedNames removes the names of the inherited files from a log line.
var inheritedNames = strings.NewReplacer(inheritedFile(0)+": ", "", " "+inheritedFile(0), "", " "+inheritedFile(1), "")

// readLog parses the new lines of the log, up to the offset end. It leaves an incomplete line for the next call, unless
// the program has ended.
func (p *process) readLog(end int64) {
	lines := bufio.NewReader(io.NewSectionReader(p.log, p.logRead, end-p.logRead))
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && (len(line) == 0 || !p.ended()) {
			return
		}
		p.logRead += int64(len(line))

		// Memory addresses and the names of inherited files would mean nothing to the user.
		text := string(memoryAddress.ReplaceAll(line, nil))
		text = strings.Join(strings.Fields(text), " ")
		text = inheritedNames.Replace(text)

		if m := printedNumber.FindStringSubmatch(text); m != nil {
			value, _ := strconv.ParseFloat(m[1], 64)
			p.printed = append(p.printed, value)
		} else if text != "" && !harmlessError.MatchString(text) && !slices.Contains(p.lastErrors, text) {
			dropped := max(0, len(p.lastErrors)+1-maxErrorLines)
			p.lastErrors = append(p.lastErrors[dropped:], text)
		}
	}
}

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// wait waits for the program to end. It returns nil only if the program succeeded and logged no error.
func (p *process) wait() error {
	<-p.done
	logged := p.loggedError()
	switch {
	case p.ctx.Err() != nil:
		return p.ctx.Err()
	case p.exit != nil && logged != nil:
		return fmt.Errorf("%w (%w)", logged, p.exit)
	case p.exit != nil:
		return fmt.Errorf("%s died (%w)", p.name, p.exit)
	}
	return logged
}

// stop kills the program if it is still running, and closes its files. Calling it again is harmless.
func (p *process) stop() {
	p.cancel()
	<-p.done
	_ = p.pipe.Close()
	_ = p.log.Close()
}

// eachLine runs a program to its end, and calls use for each line of its standard output.
func eachLine(ctx context.Context, name string, args []string, use func(line []byte), files ...*os.File) error {
	p, err := startProcess(ctx, name, args, fromChild, files...)
	if err != nil {
		return err
	}
	defer p.stop()

	lines := bufio.NewScanner(p.pipe)
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		use(bytes.TrimSpace(lines.Bytes()))
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("cannot understand %s: %w", name, err)
	}
	return p.wait()
}

// killed reports whether a signal has ended the program.
func (p *process) killed() bool {
	if !p.ended() {
		return false
	}
	exit, ok := errors.AsType[*exec.ExitError](p.exit)
	return ok && !exit.Exited()
}
