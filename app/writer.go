package app

import (
	"runtime"
	"sync"
	"sync/atomic"

	"example.com/kernelscope/internal/imagefile"
	"example.com/kernelscope/internal/pixel"
)

// writerBytes caps the pictures that wait to be encoded.
const writerBytes = 1 << 30

// Gate lets a program exit at any moment without leaving a file half written.
type Gate struct{ lock sync.RWMutex }

// Shut waits for the files that are being written, and lets no other start.
func (g *Gate) Shut() { g.lock.Lock() }

// writer encodes frames on other cores while the next ones render.
type writer struct {
	size    pixel.Size
	format  pixel.Format
	gate    *Gate
	free    chan *pixel.Image // nil stands for one not yet allocated
	busy    sync.WaitGroup
	failure atomic.Pointer[error]
}

func newWriter(size pixel.Size, format pixel.Format, gate *Gate) *writer {
	n := max(min(runtime.NumCPU()+1, writerBytes/(size.Pixels()*format.Bytes())), 1)
	w := &writer{size: size, format: format, gate: gate, free: make(chan *pixel.Image, n)}
	for range n {
		w.free <- nil
	}
	return w
}

// next returns a picture to fill and pass to write, or the failure of an earlier write.
func (w *writer) next() (*pixel.Image, error) {
	picture := <-w.free
	if err := w.failure.Load(); err != nil {
		return nil, *err
	}
	if picture == nil {
		picture = pixel.NewImage(w.size, w.format)
	}
	return picture, nil
}

func (w *writer) write(path string, picture *pixel.Image) {
	w.busy.Go(func() {
		w.gate.lock.RLock()
		defer w.gate.lock.RUnlock()
		if err := imagefile.Write(path, picture); err != nil {
			w.failure.CompareAndSwap(nil, &err)
		}
		w.free <- picture
	})
}

func (w *writer) wait() error {
	w.busy.Wait()
	if err := w.failure.Load(); err != nil {
		return *err
	}
	return nil
}
