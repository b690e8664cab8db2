// Package child runs work in a fresh copy of this program, where a driver or a kernel may crash or hang without harm.
package child

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	jobVariable = "KERNELSCOPE_CHILD"
	replyFD     = 3 // drivers print on both standard streams
)

// Job is a function that runs in a child. Request and Reply travel as JSON.
type Job[Request, Reply any] struct {
	Name string
	Do   func(Request) Reply
}

// Serve does the job and exits if this process was started for it; otherwise it returns.
func (j Job[Request, Reply]) Serve() {
	if !Is(j.Name) {
		return
	}
	syscall.CloseOnExec(replyFD)
	var request Request
	err := json.NewDecoder(os.Stdin).Decode(&request)
	if err == nil {
		err = json.NewEncoder(os.NewFile(replyFD, "reply")).Encode(j.Do(request))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Run does the job in a child, which is killed at the deadline or when this process dies.
func (j Job[Request, Reply]) Run(ctx context.Context, request Request, deadline time.Duration) (reply Reply, err error) {
	if os.Getenv(jobVariable) != "" {
		return reply, errors.New("this program does not serve its child jobs at the start of main")
	}
	input, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	replies, childEnd, err := os.Pipe()
	if err != nil {
		return reply, err
	}
	defer replies.Close()

	limited, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	var output bytes.Buffer
	cmd := exec.CommandContext(limited, Self)
	cmd.Env = append(os.Environ(), Setting(j.Name))
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stdout = &output
	cmd.Stderr = &output
	cmd.ExtraFiles = []*os.File{childEnd}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	cmd.WaitDelay = time.Second

	// The death signal follows the starting thread, so that thread must outlive the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err = cmd.Start()
	_ = childEnd.Close()
	if err != nil {
		return reply, fmt.Errorf("cannot start a child process: %w", err)
	}
	answer, _ := io.ReadAll(replies)
	err = cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case limited.Err() != nil:
		return reply, fmt.Errorf("the child process gave no answer in %v", deadline)
	case err != nil:
		return reply, fmt.Errorf("the child process died (%w)%s", err, firstLine(output.String()))
	}
	return reply, json.Unmarshal(answer, &reply)
}

// firstLine keeps a driver's last words and drops the Go stack trace that follows them.
func firstLine(output string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	if line == "" {
		return ""
	}
	return ": " + line
}
