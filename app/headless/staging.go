package headless

import (
	"slices"

	"example.com/kernelscope/render"
)

// stagingBuffer is mapped GL memory, through which a picture is uploaded or read back.
type stagingBuffer struct {
	*render.Transfer
	pool *stagingPool
}

// release returns the buffer to its pool. It is safe on any goroutine.
func (b *stagingBuffer) release() { b.pool.released <- b }

// stagingPool reuses a few staging buffers, since mapped memory is slow to allocate. Its methods run on the GL thread.
type stagingPool struct {
	released  chan *stagingBuffer // Its capacity is the most buffers that the pool makes.
	free      []*stagingBuffer
	allocated int
}

func newStagingPool(limit int) *stagingPool {
	return &stagingPool{released: make(chan *stagingBuffer, limit)}
}

// acquire returns a buffer of at least that size. It waits if all buffers are in use.
func (p *stagingPool) acquire(bytes int) (*stagingBuffer, error) {
	for len(p.released) > 0 || len(p.free) == 0 && p.allocated == cap(p.released) {
		p.free = append(p.free, <-p.released)
	}

	if i := slices.IndexFunc(p.free, func(b *stagingBuffer) bool { return len(b.Bytes) >= bytes }); i >= 0 {
		buffer := p.free[i]
		if err := buffer.Wait(); err != nil {
			return nil, err
		}
		p.free = slices.Delete(p.free, i, i+1)
		return buffer, nil
	}

	// No free buffer is large enough, so a larger one replaces one of them.
	if len(p.free) > 0 {
		p.free[0].Close()
		p.free = p.free[1:]
		p.allocated--
	}
	transfer, err := render.NewTransfer(bytes)
	if err != nil {
		return nil, err
	}
	p.allocated++
	return &stagingBuffer{transfer, p}, nil
}

// waitForAll blocks until every buffer has been released.
func (p *stagingPool) waitForAll() {
	for len(p.free) < p.allocated {
		p.free = append(p.free, <-p.released)
	}
}

func (p *stagingPool) close() {
	for _, buffer := range p.free {
		buffer.Close()
	}
}
