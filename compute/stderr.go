package compute

import (
	"io"
	"os"
	"regexp"
	"sync"

	"golang.org/x/sys/unix"
)

var errorCount = regexp.MustCompile(`(?m)^\d+ (warning|error)s?( and \d+ errors?)? generated\.\n`)

// heldStderr is shared by the builds that are under way, because a process has only one standard error.
var heldStderr struct {
	sync.Mutex
	builds  int
	release func()
}

// hideErrorCounts holds back standard error until every caller has called restore. It then passes on everything except lines
// such as "1 error generated.", which drivers based on clang print there in addition to their build log.
func hideErrorCounts() (restore func()) {
	heldStderr.Lock()
	defer heldStderr.Unlock()
	if heldStderr.builds == 0 {
		heldStderr.release = holdStderr()
	}
	heldStderr.builds++

	return func() {
		heldStderr.Lock()
		defer heldStderr.Unlock()
		heldStderr.builds--
		if heldStderr.builds == 0 {
			heldStderr.release()
		}
	}
}

// holdStderr sends standard error to a file in memory, if it can.
func holdStderr() (release func()) {
	fd, err := unix.MemfdCreate("build", unix.MFD_CLOEXEC)
	if err != nil {
		return func() {}
	}
	held := os.NewFile(uintptr(fd), "build")
	original, err := unix.FcntlInt(uintptr(unix.Stderr), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return func() { _ = held.Close() }
	}
	_ = unix.Dup2(fd, unix.Stderr)

	return func() {
		defer held.Close()
		_ = unix.Dup2(original, unix.Stderr)
		_ = unix.Close(original)
		text, _ := io.ReadAll(io.NewSectionReader(held, 0, 1<<20))
		_, _ = os.Stderr.Write(errorCount.ReplaceAll(text, nil))
	}
}
