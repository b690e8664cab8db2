package child

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"example.com/kernelscope/internal/files"
)

const wardVariable = "KERNELSCOPE_WARD"

// Ward is a whole run of this program in a child, so that a kernel which kills it still gets a message.
type Ward struct {
	*Process
	Board *Board
}

var inheriting sync.Mutex

// StartWard runs a Command. The child keeps every descriptor that this process was given, such as a shell's /dev/fd/3.
func StartWard(cmd *exec.Cmd) (*Ward, error) {
	board, err := NewBoard()
	if err != nil {
		return nil, err
	}
	inheriting.Lock()
	defer inheriting.Unlock()
	fd, err := syscall.Dup(int(board.file.Fd()))
	var p *Process
	if err == nil {
		defer syscall.Close(fd)
		cmd.Env = append(cmd.Env, fmt.Sprint(wardVariable, "=", fd))
		p, err = Start(cmd)
	}
	if err != nil {
		board.Close()
		return nil, err
	}
	return &Ward{p, board}, nil
}

// Wait returns the ward's exit status. If it has died instead, Wait removes the files that it left half written.
func (w *Ward) Wait() (status int, died error) {
	if <-w.ended; w.Board.ended.Load() && w.cmd.ProcessState.Exited() {
		return w.cmd.ProcessState.ExitCode(), nil
	}
	drafts, _ := io.ReadAll(io.NewSectionReader(w.Board.file, boardBytes, 1<<30))
	for prefix := range strings.SplitSeq(string(drafts), "\x00") {
		files.Sweep(prefix)
	}
	if doing := w.Board.Doing(); doing != "" {
		return 0, fmt.Errorf("frame %d: %s %s", w.Board.Frame(), doing, w.Death())
	}
	return 0, errors.New("before any kernel ran, the driver or its compiler " + w.DriversDeath())
}

// AsWard returns this process's board if it is a ward, or else nil. The last call before its exit must be End.
func AsWard() *Board {
	fd, err := strconv.Atoi(os.Getenv(wardVariable))
	if err != nil {
		return nil
	}
	_ = os.Unsetenv(wardVariable)
	syscall.CloseOnExec(fd)
	b, err := OpenBoard(os.NewFile(uintptr(fd), "board"))
	if err != nil {
		return nil
	}
	DieQuietly()
	end := int64(boardBytes)
	files.OnNewDraftFolder(func(prefix string) {
		n, _ := b.file.WriteAt([]byte(prefix+"\x00"), end)
		end += int64(n)
	})
	return b
}

// End says that the exit which follows is meant.
func (b *Board) End() {
	if b != nil {
		b.ended.Store(true)
	}
}
