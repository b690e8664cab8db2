package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
)

const wardVariable = "KERNELSCOPE_WARD"

// Ward is a whole run of this program in a child, so that a kernel which kills it still gets a message.
type Ward struct {
	*Process
	Board *Board
}

var inheriting sync.Mutex

// StartWard runs a Command, which gets the board. The child keeps every descriptor that this process was given, such as a shell's /dev/fd/3.
// The board keeps its log from one ward to the next.
func StartWard(cmd *exec.Cmd, board *Board) (*Ward, error) {
	board.ended.Store(false)
	board.Post("")
	board.Begin(0)
	inheriting.Lock()
	defer inheriting.Unlock()
	fd, err := syscall.Dup(int(board.file.Fd()))
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd)
	cmd.Env = append(cmd.Env, fmt.Sprint(wardVariable, "=", fd))
	p, err := Start(cmd)
	if err != nil {
		return nil, err
	}
	return &Ward{p, board}, nil
}

// Wait returns the ward's exit status, or how it has died.
func (w *Ward) Wait() (status int, died error) {
	<-w.ended
	if w.Board.ended.Load() && w.cmd.ProcessState.Exited() {
		return w.cmd.ProcessState.ExitCode(), nil
	}
	if doing := w.Board.Doing(); doing != "" {
		return 0, fmt.Errorf("frame %d: %s %s", w.Board.Frame(), doing, w.Death())
	}
	return 0, errors.New("before any kernel ran, the driver or its compiler " + w.DriversDeath(w.Board))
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
	b.ReportOn()
	return b
}

// End says that the exit which follows is meant.
func (b *Board) End() {
	if b != nil {
		b.ended.Store(true)
	}
}
