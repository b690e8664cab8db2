package app

import (
	"slices"

	"example.com/kernelscope/render"
)

// transfer is mapped memory on loan.
type transfer struct {
	*render.Transfer
	home *transfers
}

// giveBack is safe on any goroutine.
func (t *transfer) giveBack() { t.home.returned <- t }

// transfers lends a few pieces of mapped memory, which is slow to allocate. Its methods run on the GL thread.
type transfers struct {
	returned chan *transfer // its capacity is the limit
	free     []*transfer
	made     int
}

func newTransfers(limit int) *transfers { return &transfers{returned: make(chan *transfer, limit)} }

// take waits if all are on loan.
func (p *transfers) take(bytes int) (*transfer, error) {
	for len(p.returned) > 0 || len(p.free) == 0 && p.made == cap(p.returned) {
		p.free = append(p.free, <-p.returned)
	}
	if i := slices.IndexFunc(p.free, func(t *transfer) bool { return len(t.Bytes) >= bytes }); i >= 0 {
		t := p.free[i]
		if err := t.Wait(); err != nil {
			return nil, err
		}
		p.free = slices.Delete(p.free, i, i+1)
		return t, nil
	}
	if len(p.free) > 0 {
		p.free[0].Close()
		p.free = p.free[1:]
		p.made = p.made - 1
	}
	t, err := render.NewTransfer(bytes)
	if err != nil {
		return nil, err
	}
	p.made++
	return &transfer{t, p}, nil
}

// wait blocks until all have come back.
func (p *transfers) wait() {
	for len(p.free) < p.made {
		p.free = append(p.free, <-p.returned)
	}
}

func (p *transfers) close() {
	for _, t := range p.free {
		t.Close()
	}
}
