package profiler

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"example.com/kernelscope/app/bench"
	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/internal/sys/child"
)

// benchProcess is a viewer bench command that the window has started.
type benchProcess struct {
	supervisor *headless.Supervisor
	stdout     bytes.Buffer
	stderr     tailBuffer
	cancelled  bool
}

func startBench(args []string) (*benchProcess, error) {
	c := new(benchProcess)
	var err error
	c.supervisor, err = headless.Supervise(func() *exec.Cmd {
		cmd := child.Command("", args...)
		cmd.Stdout = &c.stdout
		cmd.Stderr = &c.stderr
		return cmd
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// wait returns the command's report, or its last message as an error.
func (c *benchProcess) wait() (*bench.Timing, error) {
	status, err := c.supervisor.Wait()
	if err != nil {
		return nil, err
	}
	if status != 0 {
		return nil, errors.New(c.stderr.lastMessage())
	}

	timing := new(bench.Timing)
	if err := json.Unmarshal(c.stdout.Bytes(), timing); err != nil {
		return nil, fmt.Errorf("viewer bench has left no report: %w", err)
	}
	return timing, nil
}

// cancel kills the child, which writes no file and so has nothing to finish.
func (c *benchProcess) cancel() {
	c.cancelled = true
	c.supervisor.Stop(os.Kill)
}

// tailBuffer keeps only the end of what is written to it, because a kernel's printf may write without limit.
type tailBuffer struct{ text []byte }

func (b *tailBuffer) Write(p []byte) (int, error) {
	const keptBytes = 8 << 10
	b.text = append(b.text, p...)
	b.text = b.text[max(len(b.text)-keptBytes, 0):]
	return len(p), nil
}

// lastMessage returns the last thing that the viewer has said, which may have several lines.
func (b *tailBuffer) lastMessage() string {
	messages := strings.Split("\n"+string(b.text), "\nviewer: ")
	return strings.TrimSpace(messages[len(messages)-1])
}
