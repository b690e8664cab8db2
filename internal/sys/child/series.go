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

// ErrSilent marks a child that was killed because it gave no answer in time.
var ErrSilent = errors.New("no answer")

// Series is a job that answers step by step, so that its parent knows at which step it died or hung.
type Series[Request, Reply any] struct {
	Name string
	Do   func(request Request, answer func(Reply))
}

// Serve does the job and exits if this process was started for it; otherwise it returns.
func (s Series[Request, Reply]) Serve() {
	if !Is(s.Name) {
		return
	}
	DieQuietly()
	runtime.LockOSThread() // for GL
	syscall.CloseOnExec(replyFD)
	var request Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	replies := json.NewEncoder(os.NewFile(replyFD, "reply"))
	s.Do(request, func(r Reply) { _ = replies.Encode(r) })
	os.Exit(0)
}

// Run does the job in a child with more in its environment, and kills that if one answer takes longer than patience.
func (s Series[Request, Reply]) Run(ctx context.Context, request Request, env []string, patience time.Duration, got func(Reply)) error {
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
	cmd := Command(s.Name)
	cmd.Env, cmd.ExtraFiles, cmd.WaitDelay = append(cmd.Env, env...), []*os.File{childEnd}, time.Second
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stdout = &output
	cmd.Stderr = &output
	p, err := Start(cmd)
	_ = childEnd.Close()
	if err != nil {
		return err
	}
	defer p.Signal(os.Kill) // and no wait: a process that is caught in a kernel driver may never end
	defer context.AfterFunc(ctx, func() { p.Signal(os.Kill); _ = replies.Close() })()

	for decoder := json.NewDecoder(replies); err == nil; {
		var reply Reply
		_ = replies.SetReadDeadline(time.Now().Add(patience))
		err = decoder.Decode(&reply)
		if err == nil {
			got(reply)
		}
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		select {
		case <-p.Ended():
			if ctx.Err() == nil {
				return crash(cmd.ProcessState, output.String())
			}
		case <-ctx.Done():
		case <-time.After(patience):
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w in %v", ErrSilent, patience)
}

// crash names the signal and the driver's last words. Go's handler turns some signals into a stack trace and status 2.
func crash(state *os.ProcessState, output string) error {
	if state.Success() {
		return nil
	}
	how := state.String()
	words := ""
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "SIG") || strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			how = line
			break
		}
		if line != "" {
			words = ": " + line
		}
	}
	return fmt.Errorf("the process died (%s)%s", how, words)
}
