package child

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Self is this program, even if its file has since been replaced.
const Self = "/proc/self/exe"

// Process is a copy of this program that dies when this one does.
type Process struct {
	cmd   *exec.Cmd
	ended chan struct{}
}

// Command describes a copy of this program. If job is not empty, Is reports true for it there.
func Command(job string, args ...string) *exec.Cmd {
	cmd := exec.Command(Self, args...)
	cmd.Args[0] = os.Args[0]
	cmd.Env = append(os.Environ(), Setting(job))
	return cmd
}

// Setting is the entry of the environment by which Is knows the job.
func Setting(job string) string { return jobVariable + "=" + job }

// Is reports whether this process was started for the job.
func Is(job string) bool { return os.Getenv(jobVariable) == job }

// Start runs a Command.
func Start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd, make(chan struct{})}
	started := make(chan error)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	go func() {
		runtime.LockOSThread() // the death signal follows the starting thread
		defer close(p.ended)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait()
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("cannot start a child process: %w", err)
	}
	return p, nil
}

// Ended is closed once the process is gone.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Signal does nothing to a process that is gone.
func (p *Process) Signal(s os.Signal) { _ = p.cmd.Process.Signal(s) }

// Death waits for the end of a process that was not meant to end, and says how that came.
func (p *Process) Death() string {
	<-p.ended
	status := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	switch {
	case !status.Signaled():
		return fmt.Sprintf("crashed (status %d)", status.ExitStatus())
	case status.Signal() == syscall.SIGKILL:
		return "was killed; the machine may be out of memory"
	case status.Signal() == syscall.SIGILL || status.Signal() == syscall.SIGTRAP:
		return fmt.Sprintf("crashed (%v); look for a loop that cannot end, a null pointer, or a function that returns no value", status.Signal())
	}
	return fmt.Sprintf("crashed (%v); most likely it reached outside its memory, so check its indices", status.Signal())
}

// DriversDeath is Death for a process in which no kernel was running. The board is the one that it reported on.
func (p *Process) DriversDeath(b *Board) string {
	how, _, _ := strings.Cut(p.Death(), "; ")
	if strings.HasPrefix(how, "crashed") {
		return how + b.cacheAdvice()
	}
	return p.Death()
}

// DieQuietly makes a crash leave neither a core file nor, after a driver's abort, Go's stack trace. The parent tells of it.
func DieQuietly() {
	_ = unix.Setrlimit(unix.RLIMIT_CORE, new(unix.Rlimit))
	var byDefault [4]uintptr
	const maskBytes = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGABRT), uintptr(unsafe.Pointer(&byDefault)), 0, maskBytes, 0, 0)
}
