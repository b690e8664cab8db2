package worker

import (
	"context"
	"errors"
	"fmt"
	"net/rpc"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
)

// maxCachedPrograms is enough for the kernels of a long pipeline, or for some minutes of typing and undoing.
const maxCachedPrograms = 48

// server is the child's end. net/rpc calls each of its exported methods on a goroutine of its own.
type server struct {
	context *compute.Context
	status  *child.StatusPage
	openErr error // why the device could not be opened; every call fails with this error

	frameLock sync.Mutex // held during every call but Build
	shared    sharedMemory
	plans     map[int]*loadedPlan // by ID

	programLock sync.Mutex
	programs    []cachedProgram // the least recently used comes first
}

type cachedProgram struct {
	source *source.Source
	*compute.Program
}

// Serve must be among the first calls of main. If this process was started as a worker, Serve answers the parent's
// calls until the parent closes the socket, and then exits. It serves the worker's own children too. Otherwise it returns.
func Serve() {
	compute.ServeBinaryJob()
	if !child.HasRole(role) {
		return
	}
	signal.Ignore(os.Interrupt) // a terminal sends Ctrl-C to both processes, and the parent decides what happens
	syscall.CloseOnExec(sharedMemoryFD)
	conn, err := connect(socketFD)
	if err != nil {
		os.Exit(1)
	}

	s := &server{shared: sharedMemory{file: os.NewFile(sharedMemoryFD, role)}, plans: map[int]*loadedPlan{}}
	s.openErr = s.open()

	calls := rpc.NewServer()
	if err := calls.RegisterName(role, s); err != nil {
		os.Exit(1)
	}
	calls.ServeConn(conn)
	os.Exit(0)
}

// open finds the status page, and opens the device whose number is the first argument of this process.
func (s *server) open() error {
	s.status = child.InheritStatusPage()
	if s.status == nil {
		return errors.New("cannot map shared memory")
	}
	devices, err := compute.Devices(os.Args[1])
	if err != nil {
		return err
	}
	s.context, err = compute.NewContext(devices[0], cl.GLContext{}, true)
	if err != nil {
		return err
	}
	s.context.CacheBinariesInChildren(context.Background())
	return nil
}

// handleInTurn is handle for a call that uses the loaded plans.
func handleInTurn[T any](s *server, reply *Reply[T], work func() (T, error)) error {
	s.frameLock.Lock()
	defer s.frameLock.Unlock()
	return handle(s, reply, work)
}

// handle does the work of one call, and stores its outcome in the reply.
func handle[T any](s *server, reply *Reply[T], work func() (T, error)) error {
	err := s.openErr
	if err == nil {
		reply.Value, err = work()
	}
	reply.setError(err)
	return nil
}

// Build serves [Worker.Build].
func (s *server) Build(request *BuildRequest, reply *Reply[BuildResult]) error {
	return handle(s, reply, func() (BuildResult, error) {
		p, err := s.program(request.Source)
		if err != nil {
			return BuildResult{}, err
		}
		built := BuildResult{ProgramInfo: p.ProgramInfo, Warnings: p.Warnings}
		if request.WantBinary {
			built.Binary = s.context.Binary(p)
		}
		return built, nil
	})
}

// Load serves [Worker.Load].
func (s *server) Load(request *LoadRequest, reply *Reply[struct{}]) error {
	return handleInTurn(s, reply, func() (struct{}, error) {
		defer s.dropOldPrograms()
		return struct{}{}, s.load(request)
	})
}

// Run serves [Worker.Run].
func (s *server) Run(request *RunRequest, reply *Reply[RunResult]) error {
	return handleInTurn(s, reply, func() (RunResult, error) {
		result, err := s.run(request)
		return result, s.explainFault(err)
	})
}

// Debug serves [Worker.Debug].
func (s *server) Debug(request *DebugRequest, reply *Reply[kerneldebug.QueryResult]) error {
	return handleInTurn(s, reply, func() (kerneldebug.QueryResult, error) {
		s.context.KeepClangReady()
		answer, err := s.plans[request.PlanID].debugger.Answer(request.Question, s.status)
		return answer, s.explainFault(err)
	})
}

func (s *server) explainFault(err error) error {
	if compute.Faulted(err) {
		return fmt.Errorf("%s: %w", s.status.RunningKernel(), compute.ExplainFault(err))
	}
	return err
}

// Read serves [Worker.Read].
func (s *server) Read(request *ReadRequest, reply *Reply[[]byte]) error {
	return handleInTurn(s, reply, func() ([]byte, error) {
		data := make([]byte, request.To-request.From)
		buffer := s.plans[request.PlanID].memory[request.Resource]
		return data, s.context.Read(buffer, request.From, data)
	})
}

// program returns the program for a source, from the cache or newly built. It is safe on any goroutine.
func (s *server) program(src *source.Source) (*compute.Program, error) {
	if p := s.useCachedProgram(src); p != nil {
		return p, nil
	}

	p, err := s.context.BuildLive(src)
	if mayBeEdited := len(src.Depends) > 0; mayBeEdited {
		s.context.KeepClangReady()
	}
	if err != nil {
		return nil, err
	}

	s.programLock.Lock()
	defer s.programLock.Unlock()
	s.programs = append(s.programs, cachedProgram{src, p})
	return p, nil
}

// useCachedProgram marks a source's program as the most recently used, and returns it. It returns nil if there is none.
func (s *server) useCachedProgram(src *source.Source) *compute.Program {
	s.programLock.Lock()
	defer s.programLock.Unlock()
	i := slices.IndexFunc(s.programs, func(k cachedProgram) bool { return k.source.Same(src) })
	if i < 0 {
		return nil
	}
	cached := s.programs[i]
	s.programs = append(slices.Delete(s.programs, i, i+1), cached)
	return cached.Program
}

// dropOldPrograms trims the cache. It may close a program that is in use, because its kernels keep that program alive.
func (s *server) dropOldPrograms() {
	s.programLock.Lock()
	defer s.programLock.Unlock()
	for ; len(s.programs) > maxCachedPrograms; s.programs = s.programs[1:] {
		s.programs[0].Close()
	}
}
