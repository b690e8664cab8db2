package diskcache

import (
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// Turn waits until no other process or goroutine is at that work. It goes ahead regardless after
// the patience, since the other may be stopped, and at once where the cache cannot be locked.
func Turn(work string, patience time.Duration) (done func()) {
	dir, err := Dir("locks")
	if err != nil {
		return func() {}
	}
	f, err := os.OpenFile(filepath.Join(dir, "turns"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return func() {}
	}
	// One byte of an empty file stands for each work, so no files pile up.
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: int64(crc32.ChecksumIEEE([]byte(work))), Len: 1}
	for end := time.Now().Add(patience); errors.Is(unix.FcntlFlock(f.Fd(), unix.F_OFD_SETLK, &lock), unix.EAGAIN) && time.Now().Before(end); {
		time.Sleep(2 * time.Millisecond)
	}
	return func() { _ = f.Close() }
}
