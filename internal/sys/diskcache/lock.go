package diskcache

import (
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// Lock waits until no other process or goroutine holds the lock for the named work, and returns the function that
// unlocks it. It goes ahead without the lock after the timeout, since the holder may be stopped, and at once if the
// cache cannot be locked.
func Lock(work string, timeout time.Duration) (unlock func()) {
	dir, err := Dir("locks")
	if err != nil {
		return func() {}
	}
	f, err := os.OpenFile(filepath.Join(dir, "turns"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return func() {}
	}

	// Each name locks one byte of a single empty file, so that lock files do not pile up.
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: int64(crc32.ChecksumIEEE([]byte(work))), Len: 1}
	deadline := time.Now().Add(timeout)
	for {
		err := unix.FcntlFlock(f.Fd(), unix.F_OFD_SETLK, &lock)
		if !errors.Is(err, unix.EAGAIN) || !time.Now().Before(deadline) {
			break
		}
		time.Sleep(2 * time.Millisecond)
	}
	return func() { _ = f.Close() }
}
