package memory

import (
	"os"
	"path"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// HostBytes returns the machine's memory, or the limit of this process's control group if that is lower.
var HostBytes = sync.OnceValue(func() int {
	total := 8 << 30
	var info unix.Sysinfo_t
	if err := unix.Sysinfo(&info); err == nil {
		total = int(info.Totalram) * int(info.Unit)
	}

	// The limit of any group above the process's own applies too.
	membership, _ := os.ReadFile("/proc/self/cgroup")
	_, group, _ := strings.Cut(string(membership), "0::")
	group = path.Join("/", strings.TrimSpace(group))
	for {
		text, _ := os.ReadFile(path.Join("/sys/fs/cgroup", group, "memory.max"))
		if limit, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			total = min(total, limit)
		}
		if group == "/" {
			return total
		}
		group = path.Dir(group)
	}
})
