// Package files reads with a size limit and writes by rename, with errors that name the file once.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Write makes path appear whole or not at all.
func Write(path string, fill func(io.Writer) error) error {
	d, err := NewPendingFile(path)
	if err != nil {
		return err
	}
	if err := fill(d.File); err != nil {
		d.Discard()
		return d.failure(err)
	}
	return d.Commit()
}

// Replaceable tells now what Write would tell after long work, and refuses a file that is there and does not start so.
// It is for a flag that is easily taken for a switch, and then gets an input's name.
func Replaceable(path, start, kind string) error {
	d, err := NewPendingFile(path)
	if err != nil {
		return err
	}
	d.Discard()
	if head, _ := Head(path, int64(len(start))); len(head) > 0 && string(head) != start {
		return fmt.Errorf("cannot write %s: it is there already and is no %s of ours; choose another name", path, kind)
	}
	return nil
}

// cause strips the operation and path, which may be those of the temporary file.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
