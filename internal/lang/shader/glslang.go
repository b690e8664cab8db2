package shader

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

// moduleFile is the name that callers of runGlslang give after -o.
const moduleFile = "out.spv"
