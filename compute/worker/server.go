package worker

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
)

// keptPrograms covers the kernels of a long pipeline, or some minutes of typing and undoing.
const keptPrograms = 48

type server struct {
	context *compute.Context
	board   *child.Board
	room    room
	tenants map[int]*tenant

	lock     sync.Mutex
	programs []keptProgram // the last used last
}

type keptProgram struct {
	source *source.Source
	*compute.Program
}

// Serve is among the first calls of main. If this process was started as a worker, it is one until its parent is done with it.
func Serve() {
	if !child.Is(job) {
		return
	}
	child.DieQuietly()
	signal.Ignore(os.Interrupt) // a terminal sends it to both, and the parent decides
	for fd := buildsFD; fd <= roomFD; fd++ {
		syscall.CloseOnExec(fd)
	}
	s := &server{room: room{file: os.NewFile(roomFD, job)}, tenants: map[int]*tenant{}}
	err := s.open()
	go s.serve(buildsFD, err)
	s.serve(framesFD, err)
}

func (s *server) open() (err error) {
	s.board, err = child.OpenBoard(os.NewFile(boardFD, job))
	if err != nil {
		return err
	}
	s.board.ReportOn()
	devices, err := compute.Devices(os.Args[1])
	if err == nil {
		s.context, err = compute.NewContext(devices[0], cl.GLContext{}, true)
	}
	return err
}

func (s *server) serve(fd uintptr, unopened error) {
	for l := newLine(os.NewFile(fd, job)); ; {
		var q request
		var r reply
		if l.in.Decode(&q) != nil {
			os.Exit(0)
		}
		err := unopened
		if err == nil {
			err = s.answer(q, &r)
		}
		r.Fatal = compute.Faulted(err)
		if r.Fatal && q.Stage != nil {
			err = fmt.Errorf("%s: %w", s.board.Culprit(), compute.ExplainFault(err))
		}
		if err != nil {
			r.Error = err.Error()
		}
		if l.out.Encode(r) != nil {
			os.Exit(0)
		}
	}
}

func (s *server) answer(q request, r *reply) (err error) {
	switch {
	case q.Build != nil:
		p, err := s.program(q.Build)
		if err != nil {
			return err
		}
		r.Built = (Built{Kernels: p.Kernels, Warnings: p.Warnings})
		if q.Binary {
			r.Built.Binary = s.context.Binary(p)
		}
	case q.Load != nil:
		defer s.dropOldPrograms()
		return s.load(q.Load)
	case q.Stage != nil:
		r.Outcome, err = s.run(q.Stage)
	default:
		e := q.Excerpt
		r.Data = make([]byte, e.To-e.From)
		return s.context.Read(s.tenants[e.Tenant].memory[e.Resource], e.From, r.Data)
	}
	return err
}

func (s *server) program(src *source.Source) (p *compute.Program, err error) {
	s.lock.Lock()
	if i := slices.IndexFunc(s.programs, func(k keptProgram) bool { return k.source.Same(src) }); i >= 0 {
		p = s.programs[i].Program
		s.programs = slices.Delete(s.programs, i, i+1)
	}
	s.lock.Unlock()
	if p == nil {
		p, err = s.context.BuildLive(src)
		if err != nil {
			return nil, err
		}
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	s.programs = append(s.programs, keptProgram{src, p})
	return p, nil
}

// dropOldPrograms is safe for those in use, which their kernels keep alive.
func (s *server) dropOldPrograms() {
	s.lock.Lock()
	defer s.lock.Unlock()
	for ; len(s.programs) > keptPrograms; s.programs = s.programs[1:] {
		s.programs[0].Close()
	}
}
