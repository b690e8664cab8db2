package files

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// The names by which the rest of the program knows the standard streams.
const (
	// StandardInput is a regular file once BufferStandardInput has run, so it can be read repeatedly and in any order.
	StandardInput = "/dev/stdin"
	// StandardOutput is followed by an extension, which chooses the format. The file is sent when it is complete.
	StandardOutput = "/dev/stdout"
)

const maxStandardInput = 64 << 30

// IsStandardOutput reports whether a name is StandardOutput followed by an extension.
func IsStandardOutput(path string) bool {
	return strings.TrimSuffix(path, filepath.Ext(path)) == StandardOutput
}

var standardOutput io.Writer = os.Stdout

// SetStandardOutput redirects the files that are written to StandardOutput. It is for a program that has moved its
// standard output to another descriptor.
func SetStandardOutput(w io.Writer) { standardOutput = w }

func (p *PendingFile) copyToStandardOutput() error {
	if _, err := p.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := io.Copy(standardOutput, p.File)
	return err
}

// BufferStandardInput reads a pipe on standard input to its end, and puts an unnamed temporary file in the pipe's place.
func BufferStandardInput() error {
	if err := bufferStandardInput(); err != nil {
		return fmt.Errorf("cannot read standard input: %w", cause(err))
	}
	return nil
}

func bufferStandardInput() error {
	if term.IsTerminal(unix.Stdin) {
		return errors.New("it is a terminal; pipe a file into it")
	}
	if info, err := os.Stdin.Stat(); err != nil || info.Mode().IsRegular() {
		return err
	}

	buffer, err := os.CreateTemp("", "kernelscope-input-")
	if err != nil {
		return err
	}
	defer buffer.Close()
	if err := os.Remove(buffer.Name()); err != nil {
		return err
	}

	size, err := io.Copy(buffer, io.LimitReader(os.Stdin, maxStandardInput+1))
	if err != nil {
		return err
	}
	if size > maxStandardInput {
		return fmt.Errorf("it is larger than the limit of %d GiB; save it as a file", maxStandardInput>>30)
	}
	return unix.Dup2(int(buffer.Fd()), unix.Stdin)
}
