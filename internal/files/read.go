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
	data, err := read(path, limit)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("cannot read %s: %w; check the name and the current folder", path, cause(err))
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", path, cause(err))
	}
	return data, nil
}

func read(path string, limit int64) ([]byte, error) {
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
	if info.Size() <= limit {
		data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if n, err := data.ReadFrom(io.LimitReader(f, limit+1)); err != nil || n <= limit {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
}
