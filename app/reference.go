package app

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/lang/perpixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/kernels"
)

var namedKernel = regexp.MustCompile(`(?s)^(.+):([A-Za-z_]\w*)$`)

// splitRef returns the file and kernel that a reference names. The file is empty for a built-in.
func splitRef(ref string) (file, kernel string) {
	if _, ok := kernels.Source(strings.ToLower(ref)); ok {
		return "", strings.ToLower(ref)
	}
	if m := namedKernel.FindStringSubmatch(ref); m != nil && !files.Exists(ref) {
		return m[1], m[2]
	}
	return ref, ""
}

func loadKernel(ref string, build source.Options) (src *source.Source, kernel string, err error) {
	file, kernel := splitRef(ref)
	if file == "" && kernel != "" {
		src, err = kernels.Load(kernel)
		return src, kernel, err
	}
	if !strings.ContainsAny(file, "./") && !files.Exists(file) {
		return nil, "", fmt.Errorf("no built-in kernel is named %q; give a .cl file or one of: %s", file, strings.Join(kernels.Names(), ", "))
	}
	build.Headers = kernels.Headers
	src, err = build.Load(file)
	if err != nil {
		return nil, kernel, err
	}
	src, err = perpixel.Wrap(src, kernel)
	return src, kernel, err
}

func absoluteRef(ref string) string {
	if file, _ := splitRef(ref); file != "" {
		return files.Absolute(ref)
	}
	return ref
}
