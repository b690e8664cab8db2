package child

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// replyFD is the descriptor on which a job replies. Drivers print on both standard streams, so neither can be used.
const replyFD = firstExtraFD

// ErrNoReply marks the error for a child that was killed because it did not reply in time.
var ErrNoReply = errors.New("no answer")

// Job is a function that runs in a child. The request and the replies travel as JSON. Do may reply after each of its
// steps, so that the parent knows at which step the child died or hung.
type Job[Request, Reply any] struct {
	Name string // the child's role
	Do   func(request Request, reply func(Reply))
}

// SingleReply adapts a function with one result for use as a Job's Do.
func SingleReply[Request, Reply any](do func(Request) Reply) func(Request, func(Reply)) {
	return func(request Request, reply func(Reply)) { reply(do(request)) }
}

// Serve does the job and exits if this process was started for it. Otherwise it returns.
func (j Job[Request, Reply]) Serve() {
	if !HasRole(j.Name) {
		return
	}
	SilenceCrashes()
	runtime.LockOSThread() // a GL context belongs to one thread
	syscall.CloseOnExec(replyFD)

	var request Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}

	replies := json.NewEncoder(os.NewFile(replyFD, "reply"))
	j.Do(request, func(r Reply) { _ = replies.Encode(r) })
	os.Exit(0)
}

// Run does a job that replies once, and returns the reply. The child is killed if it takes longer than timeout.
func (j Job[Request, Reply]) Run(ctx context.Context, request Request, timeout time.Duration) (reply Reply, err error) {
	if os.Getenv(roleVariable) != "" {
		return reply, errors.New("this program does not serve its child jobs at the start of main")
	}

	replied := false
	err = j.Stream(ctx, request, nil, timeout, func(r Reply) {
		reply = r
		replied = true
	})

	crash, crashed := errors.AsType[*crashError](err)
	switch {
	case crashed:
		return reply, fmt.Errorf("the child process died (%v)%s", crash.state, crash.firstLine())
	case errors.Is(err, ErrNoReply):
		return reply, fmt.Errorf("the child process gave %w", err)
	case err == nil && !replied:
		return reply, errors.New("the child process gave no answer")
	}
	return reply, err
}

// Stream does the job in a child that has env added to its environment, and calls onReply with each reply.
// The child is killed if any one reply takes longer than timeout.
func (j Job[Request, Reply]) Stream(ctx context.Context, request Request, env []string, timeout time.Duration, onReply func(Reply)) error {
	input, err := json.Marshal(request)
	if err != nil {
		return err
	}
	replies, childEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer replies.Close()

	var output bytes.Buffer
	cmd := Command(j.Name)
	cmd.Env = append(cmd.Env, env...)
	cmd.ExtraFiles = []*os.File{childEnd}
	cmd.WaitDelay = time.Second
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stdout = &output
	cmd.Stderr = &output
	p, err := Start(cmd, nil)
	_ = childEnd.Close()
	if err != nil {
		return err
	}
	// Nothing waits for the killed process, because one that is stuck in a kernel-mode driver may never end.
	defer p.Signal(os.Kill)
	stopWatching := context.AfterFunc(ctx, func() {
		p.Signal(os.Kill)
		_ = replies.Close()
	})
	defer stopWatching()

	for decoder := json.NewDecoder(replies); err == nil; {
		var reply Reply
		_ = replies.SetReadDeadline(time.Now().Add(timeout))
		err = decoder.Decode(&reply)
		if err == nil {
			onReply(reply)
		}
	}

	// Unless a reply was late, the pipe has closed, and the process is about to end.
	ended := false
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		select {
		case <-p.Ended():
			ended = true
		case <-ctx.Done():
		case <-time.After(timeout):
		}
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case !ended:
		return fmt.Errorf("%w in %v", ErrNoReply, timeout)
	case !cmd.ProcessState.Success():
		return &crashError{cmd.ProcessState, output.String()}
	}
	return nil
}

// crashError is the error for a job whose process did not exit successfully.
type crashError struct {
	state  *os.ProcessState
	output string // what the process printed
}

// Error names the signal, and quotes the last line that the driver printed. Go's handler turns some signals into a
// stack trace and exit status 2, so the signal's name may have to be taken from the output.
func (e *crashError) Error() string {
	how := e.state.String()
	words := ""
	for line := range strings.Lines(e.output) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "SIG") || strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			how = line
			break
		}
		if line != "" {
			words = ": " + line
		}
	}
	return fmt.Sprintf("the process died (%s)%s", how, words)
}

// firstLine returns a colon and the driver's message, without the Go stack trace that may follow the message.
func (e *crashError) firstLine() string {
	line, _, _ := strings.Cut(strings.TrimSpace(e.output), "\n")
	if line == "" {
		return ""
	}
	return ": " + line
}
