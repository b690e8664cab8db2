package clc

import (
	"fmt"
	"io"
)

// StandardHeader returns clang's declarations of OpenCL C 1.2's built-in functions and types, preprocessed, with the
// #define line of each macro.
func StandardHeader() (string, error) {
	clang, err := startClang([]string{"-x", "cl", "-cl-std=CL1.2", "-cl-no-stdinc", "-target", "spir64", "-E", "-P", "-dD", "-"})
	if err != nil {
		return "", err
	}
	var header []byte
	log, failed, err := clang.run("#include <opencl-c.h>\n", func(output io.Reader) (err error) {
		header, err = io.ReadAll(output)
		return err
	})
	if failed {
		return "", fmt.Errorf("clang cannot read its opencl-c.h: %.500s", log)
	}
	return string(header), err
}
