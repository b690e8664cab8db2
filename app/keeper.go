package app

import (
	"errors"
	"io"
	"sync"

	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/render"
)

// wornAfter bounds what a worker's compiler keeps, which on PoCL is some 80 kB a build.
const wornAfter = 100

// keeper has a worker ready, and replaces one that has died. It is safe on any goroutine.
type keeper struct {
	device  int
	binding render.Binding // of the contexts that try shaders
	prints  io.Writer

	lock    sync.Mutex
	current *worker.Worker
	builds  int // by current
	dead    []*worker.Worker
	closed  bool
}

func (k *keeper) get() (w *worker.Worker, err error) {
	k.lock.Lock()
	defer k.lock.Unlock()
	if k.closed {
		return nil, worker.ErrGone
	}
	if k.current != nil && k.current.Dead() {
		k.dead = append(k.dead, k.current)
		k.current = nil
	}
	if k.current == nil {
		k.builds = 0
		k.current, err = worker.Start(k.device, k.prints)
	}
	return k.current, err
}

// build tries again if a kernel takes the worker's life meanwhile.
func (k *keeper) build(src *source.Source, binary bool) (built worker.Built, err error) {
	if src.Language == source.GLSL {
		reply, err := tryShader(src, k.binding)
		return reply.Built, err
	}
	const tries = 5
	for range tries {
		var w *worker.Worker
		w, err = k.get()
		if err != nil {
			break
		}
		built, err = w.Build(src, binary)
		if !errors.Is(err, worker.ErrGone) {
			break
		}
	}
	return built, err
}

func (k *keeper) kernelsOf(src *source.Source) ([]signature.Kernel, error) {
	built, err := k.build(src, false)
	return built.Kernels, err
}

// silence has what kernels print in a worker go nowhere, which takes a new one.
func (k *keeper) silence() {
	k.lock.Lock()
	defer k.lock.Unlock()
	k.prints = nil
	k.retire()
}

// wear counts a reload, and reports whether it has ended a worn worker. One that is needed is spared.
func (k *keeper) wear(needed bool) (retired bool) {
	k.lock.Lock()
	defer k.lock.Unlock()
	k.builds++
	if k.builds <= wornAfter || needed {
		return false
	}
	k.retire()
	return true
}

func (k *keeper) retire() {
	if k.current != nil {
		k.current.Stop(worker.ErrGone)
		k.dead = append(k.dead, k.current)
		k.current = nil
	}
}

// sweep frees the dead workers. No frame may be running.
func (k *keeper) sweep() {
	k.lock.Lock()
	defer k.lock.Unlock()
	for _, w := range k.dead {
		w.Close()
	}
	k.dead = nil
}

// dismiss ends the worker, and with it any call that waits for it. sweep must follow.
func (k *keeper) dismiss() {
	k.lock.Lock()
	defer k.lock.Unlock()
	k.closed = true
	k.retire()
}
