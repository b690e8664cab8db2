package pixel

import (
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// Pool recycles pictures' memory, which spares a run of frames the clearing and the page faults. It is safe on any goroutine.
type Pool struct {
	Limit int // buffers kept
	lock  sync.Mutex
	free  [][]byte
}

// Get returns a picture with undefined contents.
func (p *Pool) Get(size Size, format Format) *Image {
	need := size.Pixels() * format.Bytes()
	p.lock.Lock()
	i := slices.IndexFunc(p.free, func(pix []byte) bool { return cap(pix) >= need && cap(pix) <= 2*need })
	if i < 0 {
		p.free = slices.Delete(p.free, 0, min(len(p.free), 1)) // so that sizes that are gone do not stay for ever
		p.lock.Unlock()
		return newLarge(size, format)
	}
	defer p.lock.Unlock()
	pix := p.free[i]
	p.free = slices.Delete(p.free, i, i+1)
	return &Image{Size: size, Format: format, Pix: pix[:need]}
}

// newLarge asks for huge pages, which are several times as quick to fault in and to give back.
func newLarge(size Size, format Format) *Image {
	const hugePage = 2 << 20
	m := NewImage(size, format)
	if len(m.Pix) >= 2*hugePage {
		_ = unix.Madvise(m.Pix, unix.MADV_HUGEPAGE)
	}
	return m
}

// Put takes the memory of a picture, whose other fields stay as they are.
func (p *Pool) Put(m *Image) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if len(p.free) < p.Limit {
		p.free = append(p.free, m.Pix)
	}
	m.Pix = nil
}
