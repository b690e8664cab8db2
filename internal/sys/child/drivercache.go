package child

import "bytes"

// ownBoard is the board on which this process reports to its parent, if it has one.
var ownBoard *Board

// ReportOn makes the board this process's own.
func (b *Board) ReportOn() { ownBoard = b }

// NoteDriverCache tells the parent where this process's driver keeps a cache whose damage can crash it. The folder may be empty.
func NoteDriverCache(folder string) {
	if ownBoard == nil || len(folder) >= len(ownBoard.driverCache) {
		return
	}
	clear(ownBoard.driverCache[:])
	copy(ownBoard.driverCache[:], folder)
}

func (b *Board) cacheAdvice() string {
	folder, _, _ := bytes.Cut(b.driverCache[:], []byte{0})
	if len(folder) == 0 {
		return "; update the driver, or try another --device"
	}
	return "; if it does so with kernels that have run before, delete its cache, " + string(folder)
}
