package pixel

import (
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// Pool recycles the memory of pictures, so that a run of frames does not pay for clearing memory and for page faults.
// It is safe for concurrent use.
type Pool struct {
	Limit int // the most buffers that are kept
	lock  sync.Mutex
	free  [][]byte
}

// Get returns a picture with undefined contents.
func (p *Pool) Get(size Size, format Format) *Image {
	need := size.Pixels() * format.Bytes()
	p.lock.Lock()
	i := slices.IndexFunc(p.free, func(pix []byte) bool { return cap(pix) >= need && cap(pix) <= 2*need })
	if i < 0 {
		// Nothing fits. Drop the oldest buffer, so that buffers of sizes that are out of use do not stay for ever.
		p.free = slices.Delete(p.free, 0, min(len(p.free), 1))
		p.lock.Unlock()
		return newWithHugePages(size, format)
	}
	defer p.lock.Unlock()
	pix := p.free[i]
	p.free = slices.Delete(p.free, i, i+1)
	return &Image{Size: size, Format: format, Pix: pix[:need]}
}

// newWithHugePages returns a new picture, and asks for huge pages if it is large. They are several times as quick to fault
// in and to free.
func newWithHugePages(size Size, format Format) *Image {
	const hugePage = 2 << 20
	m := NewImage(size, format)
	if len(m.Pix) >= 2*hugePage {
		_ = unix.Madvise(m.Pix, unix.MADV_HUGEPAGE)
	}
	return m
}

// Put takes a picture's memory for reuse, and sets its Pix to nil. The picture's other fields stay as they are.
func (p *Pool) Put(m *Image) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if len(p.free) < p.Limit {
		p.free = append(p.free, m.Pix)
	}
	m.Pix = nil
}
