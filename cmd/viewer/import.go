package main

import "example.com/kernelscope/app/workspace"

// importCommand turns an export of Shadertoy's into files that can be edited.
type importCommand struct {
	File   string `arg:"" help:"The JSON that Shadertoy exports."`
	Output string `short:"o" required:"" placeholder:"DIR" help:"The folder for pipeline.toml and the passes. No file is overwritten."`
}

func (c *importCommand) Run(*session) error {
	pipeline, notes, err := workspace.ImportShadertoy(c.File, c.Output)
	if err != nil {
		return err
	}
	for _, note := range notes {
		logf("warning: %s", note)
	}
	logf("wrote %s and its sources", pipeline)
	return nil
}
