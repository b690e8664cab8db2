package compute

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/diskcache"
)

// lendCacheFolder gives PoCL a private temporary folder if the user's cache is read-only, where it would list no device.
func lendCacheFolder() {
	const variable = "POCL_CACHE_DIR"
	if os.Getenv(variable) != "" {
		return
	}
	_ = os.Unsetenv(variable) // PoCL aborts on an empty one
	if root, err := os.UserCacheDir(); err == nil && os.MkdirAll(root, 0o700) == nil && canFill(filepath.Join(root, "pocl", "kcache")) {
		return
	}
	dir := filepath.Join(os.TempDir(), fmt.Sprint("kernelscope-pocl-", os.Getuid()))
	_ = os.Mkdir(dir, 0o700)
	var info unix.Stat_t
	if unix.Lstat(dir, &info) == nil && info.Mode == unix.S_IFDIR|0o700 && int(info.Uid) == os.Getuid() {
		_ = os.Setenv(variable, dir)
	}
}

// DriverCache is the folder of a driver that is known to abort on a damaged cache, which PoCL does. It is empty for any other.
func DriverCache(d cl.Device) string {
	if !d.IsPoCL() {
		return ""
	}
	if dir := os.Getenv("POCL_CACHE_DIR"); dir != "" {
		return dir
	}
	root, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(root, "pocl")
}

func canFill(folder string) bool {
	err := unix.Access(folder+"/", unix.W_OK|unix.X_OK)
	if errors.Is(err, unix.ENOENT) && folder != filepath.Dir(folder) {
		return canFill(filepath.Dir(folder))
	}
	return err == nil
}

// renamedPrefix is what PoCL puts before a kernel or parameter that is named like a built-in function, such as rotate or step.
const renamedPrefix = "_cl_"

func withOwnNames(r signature.Reported) signature.Reported {
	r.Name = strings.TrimPrefix(r.Name, renamedPrefix)
	for i := range r.Params {
		r.Params[i].Name = strings.TrimPrefix(r.Params[i].Name, renamedPrefix)
	}
	return r
}

// soundFormats leaves out PoCL's formats of fewer than four channels: it reads R halves as their bits, and R integers with no alpha.
func soundFormats(d cl.Device, formats []pixel.Format) []pixel.Format {
	return slices.DeleteFunc(formats, func(f pixel.Format) bool { return f.Channels < 4 && d.IsPoCL() })
}

// slowBinary reports whether a program is better left to the driver's own cache. To make a binary, PoCL compiles
// every kernel to the end, which for a file of dozens takes far longer than building the one that is used.
func slowBinary(d cl.Device, kernels int) bool { return d.IsPoCL() && kernels > 8 }

// buildLockTimeout is the longest that a build waits for another process that is building the same text.
const buildLockTimeout = 10 * time.Second

// BuildSource is like cl.Context.BuildSource, but on PoCL it keeps processes from compiling the same text at once.
// Each would delete the other's result from PoCL's cache before storing its own, and a build that looks for the result
// in between fails with an empty log.
func BuildSource(c cl.Context, d cl.Device, text, options string) (p cl.Program, log string, err error) {
	if d.IsPoCL() {
		unlock := diskcache.Turn(poclCacheText(text), buildLockTimeout)
		defer unlock()
	}
	return c.BuildSource(d, text, options)
}

// poclCacheText drops #line directives, comments and spacing. PoCL's cache is keyed by the preprocessed text, so two
// programs that differ only in those share an entry.
func poclCacheText(text string) string {
	var kept strings.Builder
	inDirective := false
	for at, piece := range source.Pieces(text) {
		inDirective = inDirective && piece != "\n" || strings.HasPrefix(text[at:], "#line ")
		if !inDirective && !strings.HasPrefix(piece, "//") && !strings.HasPrefix(piece, "/*") {
			kept.WriteString(strings.TrimSpace(piece))
		}
	}
	return kept.String()
}
