package trace

import (
	"time"

	"golang.org/x/sys/unix"
)

// Now reads the monotonic clock, which never jumps and which all processes share.
func Now() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &t)
	return time.Duration(t.Nano())
}
