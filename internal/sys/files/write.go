// Package files reads and writes files safely. Read has a size limit. Write and PendingFile make a file appear complete
// or not at all. Clean and Join treat links as the operating system does. Every error names the file exactly once.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write creates or replaces a file with what fill writes. The file appears complete or not at all.
func Write(path string, fill func(io.Writer) error) error {
	pending, err := NewPendingFile(path)
	if err != nil {
		return err
	}
	if err := fill(pending.File); err != nil {
		pending.Discard()
		return pending.failure(err)
	}
	return pending.Commit()
}

// WriteBytes is like Write, for contents that are already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteInPrivateFolder is like WriteBytes, for a file in one of this program's own folders. If the folder is missing,
// it is made, with access for the user alone.
func WriteInPrivateFolder(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return WriteBytes(path, data)
}

// WriteBackup saves a version of a file that is about to be discarded, as NAME.LABEL.EXT beside the file. It returns
// the path of the backup.
func WriteBackup(path, label string, data []byte) (string, error) {
	extension := filepath.Ext(path)
	backup := UnusedName(strings.TrimSuffix(path, extension)+"."+label+extension, nil)
	return backup, WriteBytes(backup, data)
}

// CheckReplaceable returns now the error that Write would return after long work. It also refuses to replace a file
// that does not begin with start, and so is not a file of that kind written by us. This protects an input whose name
// follows a flag that is easily mistaken for a switch.
func CheckReplaceable(path, start, kind string) error {
	pending, err := NewPendingFile(path)
	if err != nil {
		return err
	}
	pending.Discard()

	if head, _ := Head(path, int64(len(start))); len(head) > 0 && string(head) != start {
		return fmt.Errorf("cannot write %s: it is there already and is no %s of ours; choose another name", path, kind)
	}
	return nil
}

// cause strips the operation and the path from an error, since they may be those of the temporary file.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
