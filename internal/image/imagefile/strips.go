package imagefile

import (
	"image"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"example.com/kernelscope/internal/image/pixel"
)

// strips divides rows among processors. The division depends on the picture alone, so that a file's bytes are the same on every machine.
type strips struct{ height, rows int }

func stripsOf(height, rowBytes int) strips { return strips{height, max(1, 512<<10/rowBytes)} }

func pictureStrips(m *pixel.Image) strips { return stripsOf(m.Size.H, len(m.Row(0))) }

func (s strips) count() int { return (s.height-1)/s.rows + 1 }

// each calls work for each strip, on all processors.
func (s strips) each(work func(strip, top, bottom int)) {
	var taken atomic.Int64
	worker := func() {
		for i := int(taken.Add(1) - 1); i < s.count(); i = int(taken.Add(1) - 1) {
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

// inStrips calls work for each strip of a picture's rows, on all processors.
func inStrips(m *pixel.Image, work func(strip, top, bottom int)) { pictureStrips(m).each(work) }

// inRows calls work for each row of a window, on all processors.
func inRows(window image.Rectangle, work func(y int)) {
	stripsOf(window.Dy(), 8*window.Dx()).each(func(_, top, bottom int) {
		for y := top; y < bottom; y++ {
			work(window.Min.Y + y)
		}
	})
}

func writeAll(w io.Writer, parts ...[]byte) error {
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// writeRows writes a header, and then rows of so many bytes that fill makes.
func writeRows(w io.Writer, header []byte, height, rowBytes int, fill func(row []byte, y int)) error {
	if err := writeAll(w, header); err != nil {
		return err
	}
	rows := stripsOf(height, rowBytes).rows
	buffer := make([]byte, min(rows, height)*rowBytes)
	for top := 0; top < height; top += rows {
		count := min(rows, height-top)
		for i := range count {
			fill(buffer[i*rowBytes:][:rowBytes], top+i)
		}
		if err := writeAll(w, buffer[:count*rowBytes]); err != nil {
			return err
		}
	}
	return nil
}
