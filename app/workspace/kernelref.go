package workspace

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/shadertoy"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/kernels"
)

// A kernel reference, or ref, is what the user writes after -k: a built-in's name, FILE, or FILE:KERNEL.

var fileAndKernel = regexp.MustCompile(`(?s)^(.+):([A-Za-z_]\w*)$`)

// SplitRef returns the file and the kernel that a ref names. The file is empty for a built-in.
func SplitRef(ref string) (file, kernel string) {
	if _, isBuiltIn := kernels.Source(strings.ToLower(ref)); isBuiltIn {
		return "", strings.ToLower(ref)
	}
	if match := fileAndKernel.FindStringSubmatch(ref); match != nil && !files.Exists(ref) {
		return match[1], match[2]
	}
	return ref, ""
}

// AbsoluteRef returns a ref that names the same kernel from any folder.
func AbsoluteRef(ref string) string {
	if file, _ := SplitRef(ref); file != "" {
		return files.Absolute(ref)
	}
	return ref
}

// LoadKernel reads the source that a ref names, with its includes.
func LoadKernel(ref string, options source.Options) (src *source.Source, kernel string, err error) {
	file, kernel := SplitRef(ref)
	if file == "" && kernel != "" {
		src, err = kernels.Load(kernel)
		return src, kernel, err
	}
	if !strings.ContainsAny(file, "./") && !files.Exists(file) {
		return nil, "", fmt.Errorf("no built-in kernel is named %q; give a .cl file or one of: %s", file, strings.Join(kernels.Names(), ", "))
	}
	if shadertoy.IsExport(file) {
		return nil, "", fmt.Errorf("%s is an export of Shadertoy's, which is a whole pipeline; run viewer import to get its shaders as files, or give it to the window or to render before any other kernel", file)
	}

	options.Headers = kernels.Headers
	src, err = options.Load(file)
	if err != nil {
		return nil, kernel, err
	}
	src.Function = kernel
	return src, kernel, nil
}

// IsBuiltInFile reports whether a source's path names a built-in kernel or one of the built-in headers.
func IsBuiltInFile(path string) bool {
	name, marked := strings.CutPrefix(path, source.BuiltInPrefix)
	if !marked {
		return false
	}
	_, err := fs.Stat(kernels.Headers, name)
	return err == nil || slices.Contains(kernels.Names(), name)
}

// SourceKey returns a name for a source file that is the same however the file's path is written.
func SourceKey(path string) string {
	if IsBuiltInFile(path) {
		return path
	}
	return files.Canonical(path)
}

// refersToFile reports whether a ref names a kernel in the file with that SourceKey.
func refersToFile(ref, key string) bool {
	file, _ := SplitRef(ref)
	return file != "" && SourceKey(file) == key
}

// refInFile returns a ref to the same kernel in another file.
func refInFile(ref, path string) string {
	if file, kernel := SplitRef(ref); file != "" && kernel != "" {
		return path + ":" + kernel
	}
	return path
}
