package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

var errNotAFile = errors.New("it is a folder or a device; name a file")

// Read returns the contents of a file or pipe of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	return read(path, func(f *os.File, size int64) ([]byte, error) {
		if size <= limit {
			data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
			if n, err := data.ReadFrom(io.LimitReader(f, limit+1)); err != nil || n <= limit {
				return data.Bytes(), err
			}
		}
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	})
}

// Head returns up to n bytes from the start of a file.
func Head(path string, n int64) ([]byte, error) {
	return read(path, func(f *os.File, _ int64) ([]byte, error) { return io.ReadAll(io.LimitReader(f, n)) })
}

func read(path string, take func(f *os.File, size int64) ([]byte, error)) (data []byte, err error) {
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
