package compute

import (
	"io"
	"os"
	"regexp"
	"sync"

	"golang.org/x/sys/unix"
)

var (
	errorCount = regexp.MustCompile(`(?m)^\d+ (warning|error)s?( and \d+ errors?)? generated\.\n`)
	stderrLock sync.Mutex
)

// hideErrorCounts holds back standard error until restore is called. It then passes on everything except lines such as
// "1 error generated.", which drivers based on clang print there in addition to their build log.
func hideErrorCounts() (restore func()) {
	stderrLock.Lock()
	fd, err := unix.MemfdCreate("build", unix.MFD_CLOEXEC)
	if err != nil {
		return stderrLock.Unlock
	}
	held := os.NewFile(uintptr(fd), "build")
	original, err := unix.FcntlInt(uintptr(unix.Stderr), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		_ = unix.Dup2(fd, unix.Stderr)
	}

	return func() {
		defer stderrLock.Unlock()
		defer held.Close()
		if err != nil {
			return
		}
		_ = unix.Dup2(original, unix.Stderr)
		_ = unix.Close(original)
		text, _ := io.ReadAll(io.NewSectionReader(held, 0, 1<<20))
		_, _ = os.Stderr.Write(errorCount.ReplaceAll(text, nil))
	}
}
