package doctor

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// systemName returns the distribution, the kernel and the architecture.
func systemName() string {
	var u unix.Utsname
	_ = unix.Uname(&u)
	name := fmt.Sprintf("%s %s %s",
		unix.ByteSliceToString(u.Sysname[:]), unix.ByteSliceToString(u.Release[:]), unix.ByteSliceToString(u.Machine[:]))

	release, _ := os.ReadFile("/etc/os-release")
	for line := range strings.Lines(string(release)) {
		if quoted, ok := strings.CutPrefix(strings.TrimSpace(line), "PRETTY_NAME="); ok {
			pretty, _ := strconv.Unquote(quoted)
			return cmp.Or(pretty, quoted) + ", " + name
		}
	}
	return name
}

// driverSettings has the prefixes of the environment entries that affect drivers.
var driverSettings = []string{
	"DISPLAY=", "WAYLAND_DISPLAY=", "LD_PRELOAD=", "LD_LIBRARY_PATH=", "LC_ALL=", "LC_NUMERIC=",
	"DRI_PRIME=", "CUDA_VISIBLE_DEVICES=", "NVIDIA_DRIVER_CAPABILITIES=", "RUSTICL_ENABLE=", "GALLIUM_DRIVER=",
	"VK_DRIVER_FILES=", "VK_ICD_FILENAMES=",
	"OCL_ICD_", "OPENCL_", "LIBGL_", "MESA_", "__GLX_", "__EGL_", "__NV_",
}

// driverEnvironment returns the entries of the environment that affect drivers and are not empty.
func driverEnvironment() []string {
	settings := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		matches := func(prefix string) bool { return strings.HasPrefix(setting, prefix) }
		return !slices.ContainsFunc(driverSettings, matches) || strings.HasSuffix(setting, "=")
	})
	slices.Sort(settings)
	return settings
}
