package headless

import (
	"runtime"
	"sync"

	"example.com/kernelscope/internal/sys/memory"
)

// frameBudget limits the frames whose pictures are in host memory, whether they wait for the device or for an encoder.
//
// A job with Each gets a large budget. The decoders fill it while the device opens, which takes as long as decoding dozens of
// pictures. The encoders empty it while the device closes.
type frameBudget struct {
	maxFrames int

	lock       sync.Mutex
	released   sync.Cond
	limit      int // At most maxFrames.
	held       int
	frameBytes int // The size of a frame's pictures, as far as it is known.
}

func newFrameBudget(cores int, manyFiles bool) *frameBudget {
	b := &frameBudget{maxFrames: 3*cores + maxStagedFrames}
	if manyFiles {
		b.maxFrames = max(b.maxFrames, min(7*cores, 100))
	}
	b.limit = b.maxFrames
	b.released.L = &b.lock
	return b
}

// shrinkForCPU is for kernels that share the cores with the codecs. Working far ahead would then only touch more memory.
func (b *frameBudget) shrinkForCPU() {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.limit = min(b.limit, runtime.GOMAXPROCS(0)+2)
}

// acquire waits until there is room for one more frame. The frames may use an eighth of the machine's memory, but one frame
// is always allowed.
func (b *frameBudget) acquire() {
	b.lock.Lock()
	defer b.lock.Unlock()
	for b.held >= b.limit || b.held > 0 && (b.held+1)*b.frameBytes > memory.HostBytes()/8 {
		b.released.Wait()
	}
	b.held++
}

func (b *frameBudget) release() {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.held--
	b.released.Signal()
}

// noteSize records the size of a frame's inputs or outputs. After a large frame, the estimate falls only slowly.
func (b *frameBudget) noteSize(bytes int) {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.frameBytes = max(bytes, b.frameBytes-b.frameBytes/b.maxFrames)
}
