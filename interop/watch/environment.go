package watch

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/kernelscope/interop/internal/layer"
)

// environment returns the program's environment, which loads the layers and tells them to record into folder.
func (job Job) environment(folder string) ([]string, error) {
	var both sync.WaitGroup
	if job.Emulate { // build both layers at once
		both.Go(func() { _, _ = layer.Emulation() })
	}
	watcher, err := layer.Watcher()
	both.Wait()
	if err != nil {
		return nil, err
	}

	env := (&exec.Cmd{Env: append(os.Environ(), job.Env...)}).Environ() // this drops the entries that are overridden
	env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "KERNELSCOPE_WATCH") })
	// surround adds entries before and after the value of a colon-separated list.
	surround := func(variable, before, after string) {
		parts := []string{before, "", after}
		for _, entry := range env {
			if value, ok := strings.CutPrefix(entry, variable+"="); ok {
				parts[1] = value
			}
		}
		parts = slices.DeleteFunc(parts, func(p string) bool { return p == "" })
		env = append(env, variable+"="+strings.Join(parts, ":"))
	}

	emulation := ""
	if job.Emulate {
		emulation, err = layer.Emulation()
		if err != nil {
			return nil, err
		}
		env = append(env, "KERNELSCOPE_WATCH_EMULATES=1")
	}
	if job.Trace != "" {
		env = append(env, "KERNELSCOPE_WATCH_TRACES=1")
	}
	surround(layer.Variable, emulation, watcher)
	surround("LD_PRELOAD", "", watcher)
	surround("ASAN_OPTIONS", "verify_asan_link_order=0", "") // otherwise ASan refuses to start after a preloaded library
	return append(env, "KERNELSCOPE_WATCH="+folder, "KERNELSCOPE_WATCH_READER="+strconv.Itoa(os.Getpid())), nil
}
