package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Self is the path of this program. It stays valid even if the program's file has since been replaced.
const Self = "/proc/self/exe"

// The environment variables by which a child learns its role, and the descriptor of its status page.
const (
	roleVariable   = "KERNELSCOPE_CHILD"
	statusVariable = "KERNELSCOPE_STATUS_FD"
)

// firstExtraFD is the descriptor that the first of a command's ExtraFiles has in the child.
const firstExtraFD = 3

// Process is a running copy of this program. It is killed when this process dies.
type Process struct {
	cmd    *exec.Cmd
	status *StatusPage // may be nil
	ended  chan struct{}
}

// Command describes a copy of this program, in which HasRole reports true for the role.
// With an empty role the copy runs its arguments as an ordinary command line.
func Command(role string, args ...string) *exec.Cmd {
	cmd := exec.Command(Self, args...)
	cmd.Args[0] = os.Args[0]
	cmd.Env = append(os.Environ(), RoleEnv(role))
	return cmd
}

// RoleEnv returns the environment entry that gives a copy of this program its role.
func RoleEnv(role string) string { return roleVariable + "=" + role }

// HasRole reports whether this process was started for the role.
func HasRole(role string) bool { return os.Getenv(roleVariable) == role }

// startLock keeps a descriptor that is meant for one child from being inherited by another.
var startLock sync.Mutex

// Start starts a Command. If status is not nil, the child finds that page with InheritStatusPage. The page's activity
// and clock are reset, but its log is kept from one child to the next.
//
// A command without ExtraFiles keeps every descriptor that this process was given, such as a shell's /dev/fd/3.
func Start(cmd *exec.Cmd, status *StatusPage) (*Process, error) {
	startLock.Lock()
	defer startLock.Unlock()

	if status != nil {
		status.cleanExit.Store(false)
		status.SetActivity("")
		status.BeginFrame(0)

		fd := firstExtraFD + len(cmd.ExtraFiles)
		if len(cmd.ExtraFiles) > 0 {
			cmd.ExtraFiles = append(cmd.ExtraFiles, status.file)
		} else {
			// An extra file would replace descriptor 3. A duplicate is inherited under a number that was free.
			var err error
			fd, err = syscall.Dup(int(status.file.Fd()))
			if err != nil {
				return nil, err
			}
			defer syscall.Close(fd)
		}
		cmd.Env = append(cmd.Env, fmt.Sprint(statusVariable, "=", fd))
	}

	p := &Process{cmd: cmd, status: status, ended: make(chan struct{})}
	started := make(chan error)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	go func() {
		// The death signal is sent when the starting thread ends, so that thread must outlive the child.
		runtime.LockOSThread()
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

// Ended returns a channel that is closed once the process has ended.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Signal sends a signal to the process. It does nothing if the process has ended.
func (p *Process) Signal(s os.Signal) { _ = p.cmd.Process.Signal(s) }

// Wait waits for a process that has a status page. It returns the exit status if the process called MarkCleanExit,
// and otherwise an error that says how the process died and which kernel was running.
func (p *Process) Wait() (exitStatus int, died error) {
	<-p.ended
	if p.status.cleanExit.Load() && p.cmd.ProcessState.Exited() {
		return p.cmd.ProcessState.ExitCode(), nil
	}
	if activity := p.status.Activity(); activity != "" {
		return 0, fmt.Errorf("frame %d: %s %s", p.status.Frame(), activity, p.DescribeKernelCrash())
	}
	return 0, errors.New("before any kernel ran, the driver or its compiler " + p.DescribeDriverCrash())
}

// DescribeKernelCrash waits for a process that a kernel is thought to have killed. It returns how the process ended
// and the likely cause, in words that follow the kernel's name.
func (p *Process) DescribeKernelCrash() string {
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

// DescribeDriverCrash is like DescribeKernelCrash, for a process in which no kernel was running.
// The process must have a status page.
func (p *Process) DescribeDriverCrash() string {
	how, _, _ := strings.Cut(p.DescribeKernelCrash(), "; ")
	if strings.HasPrefix(how, "crashed") {
		return how + p.status.cacheAdvice()
	}
	return p.DescribeKernelCrash()
}

// ownStatus is the page on which this process reports to its parent, or nil.
var ownStatus *StatusPage

// InheritStatusPage returns the page that the parent passed to Start, or nil if there is none. A process that has a
// page crashes silently, and must call MarkCleanExit just before an intended exit.
func InheritStatusPage() *StatusPage {
	fd, err := strconv.Atoi(os.Getenv(statusVariable))
	if err != nil {
		return nil
	}
	_ = os.Unsetenv(statusVariable)
	syscall.CloseOnExec(fd)

	ownStatus, err = mapStatusPage(os.NewFile(uintptr(fd), "status"))
	if err != nil {
		return nil
	}
	SilenceCrashes()
	return ownStatus
}

// SilenceCrashes keeps a crash of this process from leaving a core file, and keeps a driver's abort from printing
// Go's stack trace. The parent reports the crash instead.
func SilenceCrashes() {
	_ = unix.Setrlimit(unix.RLIMIT_CORE, new(unix.Rlimit))

	var defaultAction [4]uintptr // a struct sigaction of zeros means SIG_DFL
	const maskBytes = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGABRT), uintptr(unsafe.Pointer(&defaultAction)), 0, maskBytes, 0, 0)
}
