package debugger

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	maxLinesPerFrame = 1000
	maxLineBytes     = 4096

	// frameMarker and a frame's number are written to the pipe before the frame runs.
	frameMarker = "\x00frame "
)

// PrintedLine is one line that a kernel has printed.
type PrintedLine struct {
	Frame int
	Text  string
}

// printPipe carries what kernels print, from a worker or from this process.
type printPipe struct {
	writer      *os.File
	savedStdout int // A copy of the original descriptor 1, or zero while standard output is not captured.
}

// open starts a goroutine that reads the pipe and calls deliver, as readLines describes.
func (p *printPipe) open(deliver func(lines []PrintedLine, flooded bool)) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	p.writer = writer
	go func() {
		defer reader.Close()
		readLines(reader, deliver)
	}()
	return nil
}

func (p *printPipe) captureStdout() (err error) {
	p.savedStdout, err = unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return err
	}
	return unix.Dup2(int(p.writer.Fd()), unix.Stdout)
}

func (p *printPipe) markFrame(frame int) { _, _ = fmt.Fprintf(p.writer, "%s%d\n", frameMarker, frame) }

func (p *printPipe) close() {
	if p.savedStdout != 0 {
		_ = unix.Dup2(p.savedStdout, unix.Stdout)
		_ = unix.Close(p.savedStdout)
	}
	_ = p.writer.Close()
}

// readLines delivers lines in batches until the input ends. It drops a frame's lines past maxLinesPerFrame, and sets flooded
// in the one batch in which a frame passes that limit.
func readLines(from io.Reader, deliver func(lines []PrintedLine, flooded bool)) {
	in := bufio.NewReaderSize(from, maxLineBytes)
	frame := 0
	linesInFrame := 0
	var batch []PrintedLine
	for {
		data, _, err := in.ReadLine()
		if err != nil {
			return
		}

		// The marker shares its line with any text that a kernel has printed without a newline.
		text, number, marked := strings.Cut(string(data), frameMarker)
		flooded := false
		if text != "" || !marked {
			linesInFrame++
			if linesInFrame <= maxLinesPerFrame {
				batch = append(batch, PrintedLine{frame, strings.ToValidUTF8(text, "?")})
			}
			flooded = linesInFrame == maxLinesPerFrame+1
		}
		if marked {
			frame, _ = strconv.Atoi(number)
			linesInFrame = 0
		}

		if flooded || len(batch) > 0 && in.Buffered() == 0 {
			deliver(batch, flooded)
			batch = nil
		}
	}
}
