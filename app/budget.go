package app

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// hostBytes is the machine's memory, or its container's.
var hostBytes = sync.OnceValue(func() int {
	total := 8 << 30
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		total = int(info.Totalram) * int(info.Unit)
	}
	own, _ := os.ReadFile("/proc/self/cgroup")
	_, group, _ := strings.Cut(string(own), "0::")
	for group = strings.TrimSpace(group) + "/"; group != ""; group = group[:strings.LastIndex(group[:len(group)-1], "/")+1] {
		text, _ := os.ReadFile("/sys/fs/cgroup" + group + "memory.max")
		if limit, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			total = min(total, limit)
		}
	}
	return total
})

// budget limits the pictures in host memory, whether they wait for the device or for an encoder.
//
// A folder job has a long one. It is filled by decoders while the device opens, which takes as long as dozens of
// pictures do, and emptied by encoders while the device closes.
type budget struct {
	shots int

	lock  sync.Mutex
	limit int // shots, or fewer
	freed sync.Cond
	held  int
	bytes int // of a shot, as far as is known
}

func newBudget(cores int, folder bool) *budget {
	b := &budget{shots: 3*cores + stagedShots}
	if folder {
		b.shots = max(b.shots, min(7*cores, 100))
	}
	b.limit = b.shots
	b.freed.L = &b.lock
	return b
}

// tighten is for kernels that share the cores with the codecs. Working far ahead then only touches more memory.
func (b *budget) tighten() {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.limit = min(b.limit, runtime.GOMAXPROCS(0)+2)
}

// take waits for room for one more shot.
func (b *budget) take() {
	b.lock.Lock()
	defer b.lock.Unlock()
	for b.held >= b.limit || b.held > 0 && (b.held+1)*b.bytes > hostBytes()/8 {
		b.freed.Wait()
	}
	b.held++
}

// weigh notes the size of a shot's inputs or outputs.
func (b *budget) weigh(bytes int) {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.bytes = max(bytes, b.bytes-b.bytes/b.shots) // a large one is forgotten slowly
}

func (b *budget) giveBack() {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.held--
	b.freed.Signal()
}
