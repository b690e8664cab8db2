// Package layer builds two OpenCL loader layers from the C sources in src. The emulation provides cl_khr_gl_sharing on
// any driver, and the watcher records a program's calls for package watch. Each is compiled on first use and cached,
// unless a prebuilt library is installed beside the program.
package layer

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// MarkerFunction is an extension function that only the emulation offers. The loader silently skips a layer that it cannot
// load, so asking for this function is the way to learn that the emulation is active.
const MarkerFunction = "clKernelscopeEmulatesSharing"

// Variable is the environment variable that lists the layers for the loader. The last layer sees calls first.
const Variable = "OPENCL_LAYERS"

//go:embed src
var sources embed.FS

// Emulation and Watcher return the path of a library, in a form that can go into OPENCL_LAYERS or LD_PRELOAD.
var (
	Emulation = sync.OnceValues(func() (string, error) { return findOrBuild("emulation") })
	Watcher   = sync.OnceValues(func() (string, error) { return findOrBuild("watcher") })
)

// Install makes the OpenCL loader of this process and of its children load the emulation. It must be called before the
// loader starts.
func Install() error {
	library, err := Emulation()
	if err != nil {
		return err
	}
	layers := filepath.SplitList(os.Getenv(Variable))
	if !slices.Contains(layers, library) {
		layers = slices.Insert(layers, 0, library) // it stands in for the driver, so it goes below other layers
	}
	return os.Setenv(Variable, strings.Join(layers, ":"))
}

// fileName returns a library's file name. The name has a hash of the sources, so that versions cannot be confused.
func fileName(name string) string {
	sum := sha256.New()
	_ = fs.WalkDir(sources, ".", func(path string, _ fs.DirEntry, _ error) error {
		text, _ := sources.ReadFile(path)
		_, _ = fmt.Fprintf(sum, "%s %d %s", path, len(text), text)
		return nil
	})
	return fmt.Sprintf("kernelscope-%s-%s-%x.so", name, runtime.GOARCH, sum.Sum(nil)[:8])
}

// findOrBuild returns the path of a library: a parent's copy, a prebuilt copy or the cache's, in that order.
func findOrBuild(name string) (string, error) {
	file := fileName(name)
	if path, ok := findInherited(file); ok {
		return path, nil
	}
	if path, err := findPrebuilt(file); err == nil {
		return listSafePath(path)
	}
	path, err := buildCached(name)
	if err != nil {
		return "", fmt.Errorf("cannot build the %s: %w", name, err)
	}
	return listSafePath(path)
}

// findInherited looks for a copy of the library that a parent process holds open. It must be used if it exists,
// because a second copy would be loaded as a second layer.
func findInherited(file string) (path string, ok bool) {
	for _, path := range filepath.SplitList(os.Getenv(Variable)) {
		target, _ := os.Readlink(path)
		if strings.HasPrefix(path, "/proc/") && strings.Contains(target, file) {
			return path, true
		}
	}
	return "", false
}

func findPrebuilt(file string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, folder := range []string{".", "../lib/kernelscope"} {
		path := filepath.Join(filepath.Dir(self), folder, file)
		_, err = os.Stat(path)
		if err == nil {
			return path, nil
		}
	}
	return "", err
}

// openFiles keeps the files given to keepOpen from being closed by the garbage collector.
var openFiles sync.Map

// listSafePath returns a path to the same file that is safe in OPENCL_LAYERS and LD_PRELOAD. Neither variable has a way
// to escape a separator.
func listSafePath(path string) (string, error) {
	if !strings.ContainsAny(path, ": $") {
		return path, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	return keepOpen(file), nil
}

// keepOpen keeps a file open for as long as this process lives, and returns its path under /proc.
func keepOpen(file *os.File) (path string) {
	openFiles.Store(file, nil)
	return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), file.Fd())
}
