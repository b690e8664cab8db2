package app

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// aheadBytes caps the pictures that wait for the device, and again those that wait to be encoded:
// an eighth of the machine's memory, or of its container's.
var aheadBytes = sync.OnceValue(func() int {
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
	return total / 8
})
