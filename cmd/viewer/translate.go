package main

import (
	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/media/batch"
	"example.com/kernelscope/internal/sys/files"
)

// translateCommand writes a shader as a kernel in OpenCL C.
type translateCommand struct {
	File    string   `arg:"" help:"A shader in GLSL or SPIR-V."`
	Output  string   `short:"o" default:"-" placeholder:"FILE" help:"The .cl file to write (default: standard output)."`
	Define  []string `short:"D" sep:"none" placeholder:"NAME[=VALUE]" help:"Define a macro."`
	Include []string `short:"I" sep:"none" placeholder:"DIR" help:"A folder to look in for #include."`
}

func (c *translateCommand) Run(s *session) error {
	path := c.Output
	if path == "-" {
		path = "translation.cl"
	}
	kernel, err := workspace.TranslateShader(c.File, workspace.Pipeline{Defines: c.Define, Includes: c.Include}, path)
	if err != nil {
		return err
	}
	for _, warning := range kernel.Warnings {
		logf("warning: %s", warning)
	}
	if c.Output == "-" {
		_, err = s.out.WriteString(kernel.Text)
		return err
	}

	claims := batch.NewOutputChecker(false)
	claims.Protect(kernel.FilesRead...)
	if _, err := claims.Claim(path, ""); err != nil {
		return headless.ClashAsUsageError(err)
	}
	return files.WriteBytes(path, []byte(kernel.Text))
}
