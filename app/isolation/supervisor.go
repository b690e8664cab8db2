package isolation

import (
	"errors"
	"io"
	"sync"

	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// MaxBuildsPerWorker bounds the memory that a worker's compiler keeps, which on PoCL is about 80 kB for each build.
const MaxBuildsPerWorker = 100

// WorkerSupervisor keeps a worker process running, and replaces a worker that has died. It is safe on any goroutine.
type WorkerSupervisor struct {
	device        int
	shaderOptions ShaderBuildOptions // For the children that build shaders.

	// Builds run side by side under the read lock. A build that must run alone takes the write lock.
	building sync.RWMutex

	lock    sync.Mutex
	stdout  io.Writer // Where kernels in the worker print, or nil for nowhere.
	current *worker.Worker
	builds  int // The builds that have been counted for the current worker.
	dead    []*worker.Worker
	stopped bool
}

// NewWorkerSupervisor returns a supervisor for the OpenCL device of that number. The worker starts on first use.
func NewWorkerSupervisor(device int, shaderOptions ShaderBuildOptions) *WorkerSupervisor {
	return &WorkerSupervisor{device: device, shaderOptions: shaderOptions}
}

// Worker returns a running worker, and starts one if there is none.
func (s *WorkerSupervisor) Worker() (w *worker.Worker, err error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.stopped {
		return nil, worker.ErrGone
	}
	if s.current != nil && s.current.Dead() {
		s.dead = append(s.dead, s.current)
		s.current = nil
	}
	if s.current == nil {
		s.builds = 0
		s.current, err = worker.Start(s.device, s.stdout)
	}
	return s.current, err
}

// Warm starts a worker ahead of its use. If that fails, the next use reports the error.
func (s *WorkerSupervisor) Warm() { _, _ = s.Worker() }

// Build compiles a source in the worker, or a shader in a child of its own.
func (s *WorkerSupervisor) Build(src *source.Source) (worker.BuildResult, error) {
	if src.Language == source.GLSL {
		shader, err := BuildShader(src, s.shaderOptions)
		return shader.BuildResult, err
	}
	return s.buildInWorker(src, false)
}

// BuildBinary compiles OpenCL C in the worker, and returns the program's binary too.
func (s *WorkerSupervisor) BuildBinary(src *source.Source) (worker.BuildResult, error) {
	return s.buildInWorker(src, true)
}

// Kernels is Build for a caller that needs only the kernels' signatures.
func (s *WorkerSupervisor) Kernels(src *source.Source) ([]signature.Kernel, error) {
	built, err := s.Build(src)
	return built.Kernels, err
}

// buildInWorker repeats a build alone if the compiler dies, so that the error names only the source that has killed it.
func (s *WorkerSupervisor) buildInWorker(src *source.Source, wantBinary bool) (worker.BuildResult, error) {
	s.building.RLock()
	built, err := s.buildUntilAnswered(src, wantBinary)
	s.building.RUnlock()
	if !errors.Is(err, worker.ErrCompilerDied) {
		return built, err
	}

	s.building.Lock()
	defer s.building.Unlock()
	return s.buildUntilAnswered(src, wantBinary)
}

// buildUntilAnswered tries again if a running kernel kills the worker during the build.
func (s *WorkerSupervisor) buildUntilAnswered(src *source.Source, wantBinary bool) (built worker.BuildResult, err error) {
	const attempts = 5
	for range attempts {
		var w *worker.Worker
		w, err = s.Worker()
		if err != nil {
			break
		}
		built, err = w.Build(src, wantBinary)
		if !errors.Is(err, worker.ErrGone) {
			break
		}
	}
	return built, err
}

// SetStdout chooses where kernels in the worker print. With nil their output is dropped. A running worker is replaced.
func (s *WorkerSupervisor) SetStdout(stdout io.Writer) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.stdout = stdout
	s.stopCurrent()
}

// CountBuild counts a build against the worker. Past MaxBuildsPerWorker it stops the worker and reports true, unless the
// worker must be kept.
func (s *WorkerSupervisor) CountBuild(mustKeep bool) (replaced bool) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.builds++
	if s.builds <= MaxBuildsPerWorker || mustKeep {
		return false
	}
	s.stopCurrent()
	return true
}

func (s *WorkerSupervisor) stopCurrent() {
	if s.current != nil {
		s.current.Stop(worker.ErrGone)
		s.dead = append(s.dead, s.current)
		s.current = nil
	}
}

// FreeDead frees the shared memory of the workers that have ended. No frame may be running.
func (s *WorkerSupervisor) FreeDead() {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, w := range s.dead {
		w.Close()
	}
	s.dead = nil
}

// Stop ends the worker for good, and with it any call that waits for the worker. FreeDead must follow.
func (s *WorkerSupervisor) Stop() {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.stopped = true
	s.stopCurrent()
}
