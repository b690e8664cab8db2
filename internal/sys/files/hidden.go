package files

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A pending file that has a hidden name is locked for as long as its process lives, and a later run removes the files
// that are not locked. Some cluster file systems do not share locks between machines, so a pending file from another
// machine is removed only if it has also not been modified for a day.

const foreignFileAge = 24 * time.Hour

var hiddenPattern = regexp.MustCompile(`^\.kernelscope-(?:[0-9a-f]{8}-)?[A-Z2-7]{26}\.tmp$`)

// machinePrefix starts the name of each pending file that is made on this machine.
var machinePrefix = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	return fmt.Sprintf(".kernelscope-%08x-", crc32.ChecksumIEEE([]byte(host)))
})

func hiddenName(folder string) string { return folder + machinePrefix() + rand.Text() + ".tmp" }

// lock locks a pending file. It does nothing on a file system without locks, where a sweep cannot take the lock either
// and so leaves the file alone.
func lock(f *os.File) { _ = unix.Flock(int(f.Fd()), unix.LOCK_EX) }

// createHidden creates and locks a pending file with a hidden name.
func createHidden(folder string) (f *os.File, name string, err error) {
	for {
		name = hiddenName(folder)
		f, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return nil, "", err
		}
		lock(f)
		if Exists(name) { // if it is gone, another run's sweep removed it before it was locked
			return f, name, nil
		}
		_ = f.Close()
	}
}

// swept holds the folders that sweepOnce has seen. The mutex of pendingFiles guards it.
var swept = map[string]bool{}

// sweepOnce removes the pending files that dead processes have left in a folder. It does so only the first time that
// this process writes to the folder.
func sweepOnce(folder string) {
	if swept[folder] {
		return
	}
	swept[folder] = true
	entries, _ := os.ReadDir(cmp.Or(folder, "."))
	for _, entry := range entries {
		if entry.Type().IsRegular() && hiddenPattern.MatchString(entry.Name()) {
			removeIfDead(folder, entry.Name())
		}
	}
}

// removeIfDead removes a hidden pending file if the process that made it has ended.
func removeIfDead(folder, name string) {
	f, err := os.OpenFile(folder+name, os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer f.Close()

	info, err := f.Stat()
	if err != nil {
		return
	}
	foreign := !strings.HasPrefix(name, machinePrefix())
	if foreign && time.Since(info.ModTime()) < foreignFileAge {
		return
	}
	if err := unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		_ = os.Remove(folder + name)
	}
}
