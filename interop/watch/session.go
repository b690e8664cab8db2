package watch

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// session is one watched program, with all of its processes.
type session struct {
	collector
	folder string           // where the processes make their rings
	root   int              // the process that was started
	rings  map[string]*ring // by file name

	// The state of announce. The findings from index announced up to index noticed were first seen at noticedAt.
	announced int
	noticed   int
	noticedAt time.Time
	kinds     []string // the kinds of finding that have been announced
}

func alive(pid int) bool { return !errors.Is(unix.Kill(pid, 0), unix.ESRCH) }

// poll opens new rings and reads new records. It reports whether some process is writing quickly.
func (s *session) poll() (busy bool) {
	entries, _ := os.ReadDir(s.folder)
	for _, entry := range entries {
		if s.rings[entry.Name()] != nil {
			continue
		}
		if ring, err := openRing(filepath.Join(s.folder, entry.Name())); err == nil {
			ring.process = newProcess(&s.collector, ring.pid)
			s.rings[entry.Name()] = ring
		}
	}

	for _, name := range slices.Sorted(maps.Keys(s.rings)) {
		ring := s.rings[name]
		gone := ring.pid != s.root && !alive(ring.pid)
		if ring.drain() > ringBytes/64 {
			busy = true
		}
		if gone {
			ring.process.end(false)
			s.drop(name)
		}
	}
	s.applyReadyChecks()
	return busy
}

// announce passes on the first finding of each kind once it is a second old. The user may never get the final report,
// because a fault can hang the program.
func (s *session) announce(early func(Finding)) {
	if time.Since(s.noticedAt) < time.Second {
		return
	}
	for _, f := range s.findings[s.announced:s.noticed] {
		if f.Count > 0 && !slices.Contains(s.kinds, f.Kind) {
			s.kinds = append(s.kinds, f.Kind)
			early(*f)
		}
	}
	s.announced = s.noticed
	s.noticed = len(s.findings)
	s.noticedAt = time.Now()
}

func (s *session) drop(name string) {
	s.rings[name].close()
	delete(s.rings, name)
	_ = os.Remove(filepath.Join(s.folder, name))
}

// conclude reads the last records after the program has ended, and returns the report.
func (s *session) conclude(ctx context.Context, cmd *exec.Cmd) Report {
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	s.poll()
	for _, name := range slices.Sorted(maps.Keys(s.rings)) {
		p := s.rings[name].process
		if p.pid == s.root || p.exited {
			p.end(p.pid == s.root && status.Exited())
		} else {
			p.end(false)
			s.addGap("the rest of "+p.label(), "it had not exited when the program did")
		}
		s.drop(name)
	}

	s.finishChecks(ctx)

	if left, _ := os.ReadDir(s.folder); len(left) > 0 {
		s.addFatalGap("one of the program's processes",
			fmt.Sprintf("it could not keep its records in %s, which may be full", os.TempDir()))
	}
	if !s.watched && !s.hasFatalGap {
		s.addFatalGap("everything", whyNoRecords(cmd.Path))
	}

	report := s.report()
	report.Status = status.ExitStatus()
	if status.Signaled() {
		report.Status = 128 + int(status.Signal())
		report.Signal = unix.SignalName(status.Signal())
	}
	return report
}

// whyNoRecords guesses why a program sent no records.
func whyNoRecords(path string) string {
	if file, err := elf.Open(path); err == nil {
		defer file.Close()
		if !slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
			return "the program is linked statically, so no layer can be loaded into it"
		}
	}
	return "the layer was never started: " +
		"the program did not call OpenCL, cleared its environment, or has a loader of its own that ignores OPENCL_LAYERS"
}

// runToEnd starts the program, and reads its records until it has ended.
func (s *session) runToEnd(cmd *exec.Cmd, job Job) error {
	// The kernel sends Pdeathsig when the starting thread ends, so that thread must outlive the program.
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	started := make(chan error)
	ended := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait()
			close(ended)
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	s.root = cmd.Process.Pid

	for pause := time.Duration(0); ; {
		select {
		case <-ended:
			return nil
		case signal := <-job.Signals:
			_ = cmd.Process.Signal(signal)
		case <-time.After(pause):
			pause = 20 * time.Millisecond
			if s.poll() {
				pause = time.Millisecond
			}
			if job.Early != nil {
				s.announce(job.Early)
			}
		}
	}
}
