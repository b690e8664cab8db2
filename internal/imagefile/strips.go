package imagefile

import (
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"example.com/kernelscope/internal/pixel"
)

// stripRows depends on the picture alone, so that a file's bytes are the same on every machine.
func stripRows(m *pixel.Image) int { return max(1, 512<<10/len(m.Row(0))) }

func stripCount(m *pixel.Image) int { return (m.Size.H-1)/stripRows(m) + 1 }

// inStrips calls work for each strip of rows, on all processors.
func inStrips(m *pixel.Image, work func(strip, top, bottom int)) {
	rows, count := stripRows(m), stripCount(m)
	var taken atomic.Int64
	worker := func() {
		for i := int(taken.Add(1) - 1); i < count; i = int(taken.Add(1) - 1) {
			work(i, i*rows, min((i+1)*rows, m.Size.H))
		}
	}
	var others sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
}

func writeAll(w io.Writer, parts ...[]byte) error {
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}
