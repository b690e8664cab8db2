package compute

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/diskcache"
)

// lendCacheFolder gives PoCL a private temporary folder if the user's cache is read-only, where it would list no device.
func lendCacheFolder() {
	const variable = "POCL_CACHE_DIR"
	if dir, err := diskcache.Dir(programCache); os.Getenv(variable) != "" || err == nil && unix.Access(dir, unix.W_OK) == nil {
		return
	}
	dir := filepath.Join(os.TempDir(), fmt.Sprint("kernelscope-pocl-", os.Getuid()))
	_ = os.Mkdir(dir, 0o700)
	var info unix.Stat_t
	if unix.Lstat(dir, &info) == nil && info.Mode == unix.S_IFDIR|0o700 && int(info.Uid) == os.Getuid() {
		_ = os.Setenv(variable, dir)
	}
}
