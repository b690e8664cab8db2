// Package layer builds two OpenCL loader layers: one emulates cl_khr_gl_sharing on any driver, and one records a program's calls.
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

// Handshake is an extension function that only the emulation offers. The loader skips a bad layer without a word.
const Handshake = "clKernelscopeEmulatesSharing"

// Variable lists the layers for the loader. The last sees calls first.
const Variable = "OPENCL_LAYERS"

//go:embed src
var sources embed.FS

// Emulation and Watcher return the path of a library, in a form that can go into OPENCL_LAYERS or LD_PRELOAD.
var (
	Emulation = sync.OnceValues(func() (string, error) { return find("emulation") })
	Watcher   = sync.OnceValues(func() (string, error) { return find("watcher") })
)

// Install makes the loader of this process and its children load the emulation. It must precede the loader's start.
func Install() error {
	library, err := Emulation()
	if err != nil {
		return err
	}
	layers := filepath.SplitList(os.Getenv(Variable))
	if !slices.Contains(layers, library) {
		layers = slices.Insert(layers, 0, library) // it stands for the driver, so other layers go above it
	}
	return os.Setenv(Variable, strings.Join(layers, ":"))
}

// fileName tells a library of these sources from that of any other version.
func fileName(name string) string {
	sum := sha256.New()
	_ = fs.WalkDir(sources, ".", func(path string, _ fs.DirEntry, _ error) error {
		text, _ := sources.ReadFile(path)
		_, _ = fmt.Fprintf(sum, "%s %d %s", path, len(text), text)
		return nil
	})
	return fmt.Sprintf("kernelscope-%s-%s-%x.so", name, runtime.GOARCH, sum.Sum(nil)[:8])
}

func find(name string) (string, error) {
	file := fileName(name)
	if path, ok := inherited(file); ok {
		return path, nil
	}
	if path, err := prebuilt(file); err == nil {
		return listable(path)
	}
	path, err := cached(name)
	if err != nil {
		return "", fmt.Errorf("cannot build the %s: %w", name, err)
	}
	return listable(path)
}

// inherited finds the library that a parent holds open. A second copy of it would be loaded as a second layer.
func inherited(file string) (path string, ok bool) {
	for _, path := range filepath.SplitList(os.Getenv(Variable)) {
		if target, _ := os.Readlink(path); strings.HasPrefix(path, "/proc/") && strings.Contains(target, file) {
			return path, true
		}
	}
	return "", false
}

func prebuilt(file string) (string, error) {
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

// held keeps the files of hold open for as long as this process lives.
var held sync.Map

// listable gives another name to a path that a list would split, since neither variable has an escape.
func listable(path string) (string, error) {
	if !strings.ContainsAny(path, ": $") {
		return path, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	return hold(file), nil
}

func hold(file *os.File) (path string) {
	held.Store(file, nil)
	return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), file.Fd())
}
