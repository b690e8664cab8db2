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

// ensurePoCLCache gives PoCL a private temporary folder for its cache if the user's cache folder is read-only.
// Without a writable cache, PoCL lists no device.
func ensurePoCLCache() {
	const variable = "POCL_CACHE_DIR"
	if os.Getenv(variable) != "" {
		return
	}
	_ = os.Unsetenv(variable) // PoCL aborts if the variable is set but empty
	root, err := os.UserCacheDir()
	if err == nil && os.MkdirAll(root, 0o700) == nil && canWriteIn(filepath.Join(root, "pocl", "kcache")) {
		return
	}

	dir := filepath.Join(os.TempDir(), fmt.Sprint("kernelscope-pocl-", os.Getuid()))
	_ = os.Mkdir(dir, 0o700)
	var info unix.Stat_t
	if unix.Lstat(dir, &info) == nil && info.Mode == unix.S_IFDIR|0o700 && int(info.Uid) == os.Getuid() {
		_ = os.Setenv(variable, dir)
	}
}

// DriverCache returns the cache folder of a driver that is known to abort when its cache is damaged, as PoCL does.
// For any other driver it returns an empty string.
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

// canWriteIn reports whether files can be made in the folder. If the folder does not exist, it checks the nearest
// parent that does.
func canWriteIn(folder string) bool {
	err := unix.Access(folder+"/", unix.W_OK|unix.X_OK)
	if errors.Is(err, unix.ENOENT) && folder != filepath.Dir(folder) {
		return canWriteIn(filepath.Dir(folder))
	}
	return err == nil
}

// renamedPrefix is what PoCL puts before the name of a kernel or parameter that is named like a built-in function,
// such as rotate or step.
const renamedPrefix = "_cl_"

// withSourceNames undoes PoCL's renaming.
func withSourceNames(r signature.Reported) signature.Reported {
	r.Name = strings.TrimPrefix(r.Name, renamedPrefix)
	for i := range r.Params {
		r.Params[i].Name = strings.TrimPrefix(r.Params[i].Name, renamedPrefix)
	}
	return r
}

// workingFormats leaves out PoCL's formats with fewer than four channels. PoCL reads an R image of halves as raw bits,
// and an R image of integers without an alpha.
func workingFormats(d cl.Device, formats []pixel.Format) []pixel.Format {
	return slices.DeleteFunc(formats, func(f pixel.Format) bool { return f.Channels < 4 && d.IsPoCL() })
}

// binaryIsSlow reports whether a program is better left to the driver's own cache. To make a binary, PoCL fully compiles
// every kernel. For a file with dozens of kernels, that takes far longer than building the one kernel that is used.
func binaryIsSlow(d cl.Device, kernels int) bool { return d.IsPoCL() && kernels > 8 }

// buildLockTimeout is the longest that a build waits for another process that is building the same text.
const buildLockTimeout = 10 * time.Second

// BuildSource is like cl.Context.BuildSource, but on PoCL it keeps processes from compiling the same text at once.
// Each would delete the other's result from PoCL's cache before storing its own, and a build that looks for the result
// in between fails with an empty log.
func BuildSource(c cl.Context, d cl.Device, text, options string) (p cl.Program, log string, err error) {
	if d.IsPoCL() {
		unlock := diskcache.Lock(poclCacheText(text), buildLockTimeout)
		defer unlock()
	}
	return c.BuildSource(d, text, options)
}

// poclCacheText drops #line directives, comments and spacing. PoCL's cache is keyed by the preprocessed text, so two
// programs that differ only in those share an entry.
func poclCacheText(text string) string {
	var kept strings.Builder
	inDirective := false
	for at, piece := range source.Tokens(text) {
		inDirective = inDirective && piece != "\n" || strings.HasPrefix(text[at:], "#line ")
		if !inDirective && !strings.HasPrefix(piece, "//") && !strings.HasPrefix(piece, "/*") {
			kept.WriteString(strings.TrimSpace(piece))
		}
	}
	return kept.String()
}
