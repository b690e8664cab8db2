// Package layer builds and installs an OpenCL loader layer that emulates cl_khr_gl_sharing on any driver.
package layer

import (
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/diskcache"
)

// Handshake is an extension function that only the layer offers. The loader skips a bad layer without a word.
const Handshake = "clKernelscopeEmulatesSharing"

const variable = "OPENCL_LAYERS"

//go:embed src
var sources embed.FS

// Install makes the loader of this process and its children load the layer. It must precede the loader's start.
func Install() error {
	library, err := build()
	if err != nil {
		return fmt.Errorf("cannot build the emulation: %w", err)
	}
	layers := filepath.SplitList(os.Getenv(variable))
	if !slices.Contains(layers, library) {
		layers = append(layers, library)
	}
	return os.Setenv(variable, strings.Join(layers, ":"))
}

// build compiles the layer into the cache, unless it is there, and returns its path.
func build() (string, error) {
	dir, err := diskcache.Dir("layers")
	if err != nil {
		return "", fmt.Errorf("%w; set XDG_CACHE_HOME to a folder that can be written", err)
	}
	library := filepath.Join(dir, diskcache.Key("layer")+".so")
	if _, err := os.Stat(library); err == nil {
		return library, nil
	}
	work := filepath.Join(dir, rand.Text())
	defer os.RemoveAll(work)
	if err := os.CopyFS(work, sources); err != nil {
		return "", err
	}
	if err := compile(filepath.Join(work, "src"), "layer.so"); err != nil {
		return "", err
	}
	diskcache.Prune(dir)
	return library, os.Rename(filepath.Join(work, "src", "layer.so"), library)
}

func compile(dir, output string) error {
	const cure = "sudo apt install clang opencl-c-headers libgl-dev"
	args := []string{"-shared", "-fPIC", "-O2", "-fvisibility=hidden", "-o", output}
	entries, _ := sources.ReadDir("src")
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".c") {
			args = append(args, entry.Name())
		}
	}
	for _, compiler := range []string{"clang", "cc"} {
		cmd := exec.Command(compiler, append(args, "-ldl", "-lpthread")...)
		cmd.Dir = dir
		log, err := cmd.CombinedOutput()
		switch {
		case err == nil:
			return nil
		case !errors.Is(err, exec.ErrNotFound):
			line, _, _ := strings.Cut(string(log[max(strings.Index(string(log), "error"), 0):]), "\n")
			return fmt.Errorf("%s: %s; %s", compiler, line, cure)
		}
	}
	return errors.New("there is no C compiler; " + cure)
}
