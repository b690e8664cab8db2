package clc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// ClangVariable is the environment variable that names the clang to use.
const ClangVariable = "KERNELSCOPE_CLANG"

// The versions whose names, such as clang-16, are looked for if there is no plain clang.
const (
	oldestClang = 14
	newestClang = 25
)

// The limits of one run of clang.
const (
	maxRunTime = time.Minute
	maxOutput  = 2 << 30
)

// ErrNoClang is the error of Parse on a machine without clang.
var ErrNoClang = errors.New("kernels are read with clang, which is not installed; run sudo apt install clang, or set " +
	ClangVariable + " to the path of clang 14 or newer")

// FindClang returns the path of the clang that Parse runs.
func FindClang() (string, error) {
	if name := os.Getenv(ClangVariable); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("%s is %s, which is not a program; set it to the path of clang 14 or newer, or unset it", ClangVariable, name)
		}
		return path, nil
	}
	path, err := exec.LookPath("clang")
	for version := newestClang; err != nil && version >= oldestClang; version-- {
		path, err = exec.LookPath(fmt.Sprint("clang-", version))
	}
	if err != nil {
		return "", ErrNoClang
	}
	return path, nil
}

// clangProcess is a clang that has started, and waits for a program on its standard input.
type clangProcess struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output io.Reader
	log    bytes.Buffer
}

func startClang(args []string) (*clangProcess, error) {
	path, err := FindClang()
	if err != nil {
		return nil, err
	}
	p := &clangProcess{cmd: exec.Command(path, args...)}
	p.cmd.Stderr = &p.log
	p.input, err = p.cmd.StdinPipe()
	if err == nil {
		p.output, err = p.cmd.StdoutPipe()
	}
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	return p, nil
}

// run gives clang the text, and has read consume its output. It reports whether clang has found errors in the text.
func (p *clangProcess) run(text string, read func(io.Reader) error) (log string, failed bool, err error) {
	go func() {
		_, _ = io.WriteString(p.input, text) // An error here means that clang has ended, which Wait reports.
		_ = p.input.Close()
	}()
	timer := time.AfterFunc(maxRunTime, p.kill)
	output := &io.LimitedReader{R: p.output, N: maxOutput}
	readErr := read(output)
	if readErr != nil {
		p.kill()
	}
	waitErr := p.cmd.Wait()
	inTime := timer.Stop()

	log = p.log.String()
	const errorsInText = 1
	failed = p.cmd.ProcessState.ExitCode() == errorsInText
	switch {
	case !inTime:
		return "", false, fmt.Errorf("clang has not ended in %v", maxRunTime)
	case output.N == 0:
		return "", false, fmt.Errorf("its syntax tree is past the limit of %d GiB", maxOutput>>30)
	case readErr != nil:
		return "", false, fmt.Errorf("cannot read the output of %s: %w\n%.500s", p.cmd.Path, readErr, log)
	case waitErr != nil && !failed:
		return "", false, fmt.Errorf("%s: %w\n%.500s", p.cmd.Path, waitErr, log)
	}
	return log, failed, nil
}

func (p *clangProcess) kill() { _ = p.cmd.Process.Kill() }

// discard ends a clang that is not needed after all.
func (p *clangProcess) discard() {
	p.kill()
	_ = p.cmd.Wait()
}

// sparesPerKind is two, because a per-pixel function is parsed again once its kernel has been generated.
const sparesPerKind = 2

// spares holds the waiting clangs for each list of arguments. It is nil until KeepClangReady is called.
var spares struct {
	sync.Mutex
	waiting map[string][]*clangProcess
}

// spareDelay is how long after a parse the next clang is started. The driver builds the program meanwhile, and on a small machine
// the two would slow each other down.
const spareDelay = 300 * time.Millisecond

// KeepClangReady makes Parse faster in a process that parses again and again. Most of clang's time goes into starting, so
// from this call on the next clang is always started in advance. A waiting clang ends when this process does.
func KeepClangReady(device Device) {
	spares.Lock()
	if spares.waiting == nil {
		spares.waiting = map[string][]*clangProcess{}
	}
	spares.Unlock()
	startSparesSoon(device)
}

// startSparesSoon does nothing unless KeepClangReady has been called.
func startSparesSoon(device Device) {
	spares.Lock()
	defer spares.Unlock()
	if spares.waiting != nil {
		time.AfterFunc(spareDelay, func() { startSpares(device) })
	}
}

func startSpares(device Device) {
	spares.Lock()
	defer spares.Unlock()
	for _, args := range [][]string{device.preprocessArgs(), device.parseArgs()} {
		key := strings.Join(args, " ")
		for len(spares.waiting[key]) < sparesPerKind {
			p, err := startClang(args)
			if err != nil {
				return // takeClang meets the same error, and reports it.
			}
			spares.waiting[key] = append(spares.waiting[key], p)
		}
	}
}

// takeClang returns a waiting clang, or starts a new one.
func takeClang(args []string) (*clangProcess, error) {
	key := strings.Join(args, " ")
	spares.Lock()
	var p *clangProcess
	if waiting := spares.waiting[key]; len(waiting) > 0 {
		p = waiting[0]
		spares.waiting[key] = waiting[1:]
	}
	spares.Unlock()
	if p != nil {
		return p, nil
	}
	return startClang(args)
}
