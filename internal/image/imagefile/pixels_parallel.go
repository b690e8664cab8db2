package imagefile

import (
	"image"
	"runtime"
	"sync"
	"sync/atomic"

	"example.com/kernelscope/internal/image/pixel"
)

// strips divides a picture's rows into strips for parallel work. The division depends only on the picture, and not on
// the number of processors, so that a file's bytes are the same on every machine.
type strips struct{ height, rows int }

// stripsOf returns strips of about 512 KiB each.
func stripsOf(height, rowBytes int) strips { return strips{height, max(1, 512<<10/rowBytes)} }

func pictureStrips(m *pixel.Image) strips { return stripsOf(m.Size.H, len(m.Row(0))) }

func (s strips) count() int { return (s.height-1)/s.rows + 1 }

// each calls work for each strip, in parallel on all processors.
func (s strips) each(work func(strip, top, bottom int)) {
	var taken atomic.Int64
	worker := func() {
		for {
			i := int(taken.Add(1) - 1)
			if i >= s.count() {
				return
			}
			work(i, i*s.rows, min((i+1)*s.rows, s.height))
		}
	}

	var others sync.WaitGroup
	for range min(s.count(), runtime.GOMAXPROCS(0)) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
}

// parallelStrips calls work for each strip of a picture's rows, in parallel on all processors.
func parallelStrips(m *pixel.Image, work func(strip, top, bottom int)) { pictureStrips(m).each(work) }

// parallelRows calls work for each row of a window, in parallel on all processors.
func parallelRows(window image.Rectangle, work func(y int)) {
	stripsOf(window.Dy(), 8*window.Dx()).each(func(_, top, bottom int) {
		for y := top; y < bottom; y++ {
			work(window.Min.Y + y)
		}
	})
}
