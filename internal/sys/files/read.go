package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"example.com/kernelscope/internal/sys/memory"
)

var errNotAFile = errors.New("it is a folder or a device; name a file")

// Read returns the contents of a file or a pipe. It is an error if there are more than limit bytes.
func Read(path string, limit int64) ([]byte, error) { return ReadIf(path, limit, nil) }

// HeadBytes is how much of a file's start is enough to tell its format.
const HeadBytes = 4096

// ReadIf is like Read, but first shows the start of the file to wanted. If wanted reports false, only that start is
// returned.
func ReadIf(path string, limit int64, wanted func(head []byte) bool) ([]byte, error) {
	return withFile(path, func(f *os.File, size int64) ([]byte, error) {
		data, err := fill(f, make([]byte, 0, HeadBytes))
		if wanted != nil && !wanted(data) {
			return data, err
		}

		// The buffer grows as needed, since a pipe has no size and a file may grow while it is read.
		for err == nil && len(data) == cap(data) && max(size, int64(len(data))) <= limit {
			room := int(size) + 1
			if room <= len(data) {
				room = min(2*len(data), int(limit)+1)
			}
			err = memory.Check(room)
			if err == nil {
				data, err = fill(f, append(make([]byte, 0, room), data...))
			}
		}

		if err == nil && max(size, int64(len(data))) > limit {
			return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
		}
		return data, err
	})
}

// fill appends to data until the slice reaches its capacity or the file ends.
func fill(f *os.File, data []byte) ([]byte, error) {
	n, err := io.ReadFull(f, data[len(data):cap(data)])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return data[:len(data)+n], err
}

// Head returns up to n bytes from the start of a file.
func Head(path string, n int64) ([]byte, error) {
	return withFile(path, func(f *os.File, _ int64) ([]byte, error) { return io.ReadAll(io.LimitReader(f, n)) })
}

// withFile opens a file or a pipe, and returns what take reads from it. Any error is made to name the file.
func withFile(path string, take func(f *os.File, size int64) ([]byte, error)) (data []byte, err error) {
	defer func() {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			err = fmt.Errorf("cannot read %s: %w; check the name and the current folder", path, cause(err))
		case err != nil:
			err = fmt.Errorf("cannot read %s: %w", path, cause(err))
		}
	}()

	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Mode()&(fs.ModeDir|fs.ModeDevice) != 0 {
		return nil, errNotAFile
	}
	return take(f, info.Size())
}
