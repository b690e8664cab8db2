package watch

import (
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// run is one watched program, with all of its processes.
type run struct {
	ledger
	folder string
	root   int              // the process that was started
	rings  map[string]*ring // by file name

	noticed   int // of the findings, at that time
	noticedAt time.Time
	heard     int
	kinds     []string // that have been announced
}

func alive(pid int) bool { return !errors.Is(unix.Kill(pid, 0), unix.ESRCH) }

// poll reads what is new, and reports whether some process is writing fast.
func (r *run) poll() (busy bool) {
	entries, _ := os.ReadDir(r.folder)
	for _, entry := range entries {
		if r.rings[entry.Name()] != nil {
			continue
		}
		if ring, err := openRing(filepath.Join(r.folder, entry.Name())); err == nil {
			ring.process = newProcess(&r.ledger, ring.pid)
			r.rings[entry.Name()] = ring
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.rings)) {
		ring := r.rings[name]
		gone := ring.pid != r.root && !alive(ring.pid)
		busy = ring.drain() > ringBytes/64 || busy
		if gone {
			ring.process.end(false)
			r.drop(name)
		}
	}
	return busy
}

// announce tells of findings that have stood for a while, since a fault may hang the program that has it.
func (r *run) announce(tell func(Finding)) {
	if time.Since(r.noticedAt) < time.Second {
		return
	}
	for _, f := range r.findings[r.heard:r.noticed] {
		if f.Count > 0 && !slices.Contains(r.kinds, f.Kind) {
			r.kinds = append(r.kinds, f.Kind)
			tell(*f)
		}
	}
	r.heard = r.noticed
	r.noticed = len(r.findings)
	r.noticedAt = time.Now()
}

func (r *run) drop(name string) {
	r.rings[name].close()
	delete(r.rings, name)
	_ = os.Remove(filepath.Join(r.folder, name))
}

func (r *run) conclude(cmd *exec.Cmd) Report {
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	r.poll()
	for _, name := range slices.Sorted(maps.Keys(r.rings)) {
		p := r.rings[name].process
		if p.pid == r.root || p.exited {
			p.end(p.pid == r.root && status.Exited())
		} else {
			p.end(false)
			r.skip("the rest of "+p.label(), "it had not exited when the program did")
		}
		r.drop(name)
	}
	if left, _ := os.ReadDir(r.folder); len(left) > 0 {
		r.miss("one of the program's processes", fmt.Sprintf("it could not keep its records in %s, which may be full", os.TempDir()))
	}
	if !r.watched && !r.missed {
		r.miss("everything", silence(cmd.Path))
	}
	report := r.report()
	report.Status = status.ExitStatus()
	if status.Signaled() {
		report.Status, report.Signal = 128+int(status.Signal()), unix.SignalName(status.Signal())
	}
	return report
}

// silence guesses why nothing was heard from a program.
func silence(path string) string {
	if file, err := elf.Open(path); err == nil {
		defer file.Close()
		if !slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
			return "the program is linked statically, so no layer can be loaded into it"
		}
	}
	return "the layer was never started: the program did not call OpenCL, cleared its environment, or has a loader of its own that ignores OPENCL_LAYERS"
}
