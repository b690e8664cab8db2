package shader

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/kernelscope/internal/sys/diskcache"
)

// GlslangVariable is the environment variable that names the glslang to use.
const GlslangVariable = "KERNELSCOPE_GLSLANG"

const (
	glslangCache   = "glslang"
	maxGlslangTime = time.Minute
)

// FindGlslang returns the path of the program that compiles GLSL.
func FindGlslang() (string, error) {
	names := []string{"glslangValidator", "glslang"}
	if name := os.Getenv(GlslangVariable); name != "" {
		names = []string{name}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("GLSL is read with glslang, and there is no program %s; run sudo apt install glslang-tools, or set %s to its path", names[0], GlslangVariable)
}

// glslangResult is what one run of glslang has made.
type glslangResult struct {
	Module []byte // nil if glslang has found errors, or has only preprocessed
	Output string
}

// runGlslang gives glslang a text with some flags, or takes the result from the disk cache.
func runGlslang(text string, flags ...string) (glslangResult, error) {
	path, err := FindGlslang()
	if err != nil {
		return glslangResult{}, err
	}
	key := diskcache.Key(path, strings.Join(flags, " "), text)
	if result, known := diskcache.Get[glslangResult](glslangCache, key); known {
		return result, nil
	}

	folder, err := os.MkdirTemp("", "kernelscope-glslang-")
	if err != nil {
		return glslangResult{}, err
	}
	defer os.RemoveAll(folder)
	if strings.Contains(text, Counter) {
		if err := writeLimits(path, folder); err != nil {
			return glslangResult{}, fmt.Errorf("%s: %w", path, err)
		}
		flags = append(slices.Clip(flags), limitsFile)
	}

	ctx, cancel := context.WithTimeout(context.Background(), maxGlslangTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, append([]string{"--stdin"}, flags...)...)
	cmd.Dir = folder
	cmd.Stdin = strings.NewReader(text)
	output, err := cmd.CombinedOutput()
	if exit, ended := errors.AsType[*exec.ExitError](err); err != nil && (!ended || !exit.Exited()) {
		return glslangResult{}, fmt.Errorf("%s has failed on it, or has not ended in %v: %w", path, maxGlslangTime, err)
	}

	result := glslangResult{Output: strings.TrimPrefix(string(output), "stdin\n")}
	if err == nil {
		result.Module, _ = os.ReadFile(filepath.Join(folder, moduleFile))
		diskcache.Put(glslangCache, key, result)
	}
	return result, nil
}

// The files in glslang's folder. Callers of runGlslang give the moduleFile after -o.
const (
	moduleFile = "out.spv"
	limitsFile = "limits.conf"
)

// writeLimits writes glslang's own limits to the limitsFile, with more bindings for atomic counters than its single one.
func writeLimits(glslang, folder string) error {
	limits, err := exec.Command(glslang, "-c").Output()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, limitsFile), append(limits, "MaxAtomicCounterBindings 64\n"...), 0o600)
}
