package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/ui"
)

// viewCommand opens the window. It is the default command.
type viewCommand struct {
	Files    []string      `arg:"" optional:"" name:"file" sep:"none" help:"Pictures, kernels, shaders, and a .toml pipeline or Shadertoy's .json."`
	Pipeline pipelineFlags `embed:""`
	FPS      rateFlag      `placeholder:"R" help:"Frames a second; time = frame / fps (default: the video's, or 30)."`
	Check    bool          `help:"Start with the check for unwritten pixels, NaN and writes past a buffer's end switched on."`
	Timeout  timeFlag      `default:"10s" placeholder:"DURATION" help:"Stop the kernels of a frame that take longer (default: 10s)."`
	Trace    string        `placeholder:"FILE" help:"Write a timeline of GL and OpenCL, in Chrome's trace format, when the window closes."`
	Route    routeFlags    `embed:""`
}

// Validate catches a misspelt command, which would otherwise be reported as a missing file.
func (c *viewCommand) Validate() error {
	for _, file := range c.Files {
		if _, err := os.Stat(file); err != nil && file != "-" && !strings.ContainsAny(file, "./") {
			return fmt.Errorf("%q is neither a command nor a file; a built-in kernel goes after -k", file)
		}
	}
	_, err := takePipelineFile(new(workspace.Pipeline), c.Files)
	return err
}

func (c *viewCommand) Run(s *session) error {
	pipeline, err := c.Pipeline.pipeline(c.FPS)
	if err != nil {
		return err
	}

	// Files given as arguments come before those given with -i and -k.
	var pictures, kernels []string
	files, _ := takePipelineFile(&pipeline, c.Files)
	for _, file := range files {
		if source.IsProgram(file) {
			kernels = append(kernels, file)
		} else {
			pictures = append(pictures, file)
		}
	}
	pipeline.Inputs = append(pictures, pipeline.Inputs...)
	pipeline.Kernels = append(kernels, pipeline.Kernels...)

	return app.RunWindow(s.ctx, app.WindowJob{
		Pipeline: pipeline, Route: c.Route.options(), Overlay: ui.New,
		Opened: logRoute, Problem: func(err error) { logf("%v", err) },
		Check: c.Check, Timeout: time.Duration(c.Timeout), Trace: c.Trace, Restart: s.restart,
		Stuck: func(err error) {
			logf("%v\nThe fault has stopped GL too, so the window cannot go on.", err)
			os.Exit(exitFailed)
		},
	})
}
