package main

import (
	"errors"
	"time"

	"example.com/kernelscope/app/debugsession"
	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
)

// debugCommand records one work-item. It prints the executed lines, or serves them to an editor.
type debugCommand struct {
	File     string        `arg:"" optional:"" name:"pipeline" help:"A .toml pipeline file, or Shadertoy's .json."`
	Pipeline pipelineFlags `embed:""`
	Pixel    *pixelFlag    `placeholder:"X,Y" help:"Follow the work-item that makes this pixel; 0,0 is at the top left."`
	Item     *itemFlag     `placeholder:"N" help:"Follow the work-item or vertex with this number, counted along rows from 0."`
	Node     string        `placeholder:"NODE" help:"The node to follow, by its number or name (default: the last)."`
	Pass     string        `placeholder:"N|KERNEL" help:"One launch of that node (default: the last launch of each of its kernels)."`
	Watch    []string      `sep:"none" placeholder:"EXPRESSION" help:"Show an expression's value too, wherever its variables are in scope."`
	Frames   framesFlag    `placeholder:"N|A-B" help:"The frames of the run, as for render. The last of them is debugged (default: frame 0)."`
	FPS      rateFlag      `placeholder:"R" help:"Frames a second; time = frame / fps (default: the video's, or 30)."`
	Timeout  timeFlag      `default:"10s" placeholder:"DURATION" help:"Give up if the kernels of one frame take longer; 0 for no limit (default: 10s)."`
	Route    routeFlags    `embed:""`
	JSON     bool          `help:"Print the steps as JSON."`
	DAP      bool          `help:"Speak the Debug Adapter Protocol on standard input and output, for an editor."`
}

func (c *debugCommand) Validate() error {
	switch {
	case c.File != "" && !workspace.IsPipelineFile(c.File):
		return notAPipelineFile(c.File)
	case c.Pixel != nil && c.Item != nil:
		return errors.New("--pixel and --item both choose the work-item; give one")
	case c.DAP:
		return c.validateForEditor()
	case c.Pixel == nil && c.Item == nil:
		return errors.New("choose a work-item to follow, with --pixel X,Y or --item N")
	}
	return nil
}

func (c *debugCommand) Run(s *session) error {
	if c.DAP {
		return serveEditor(s)
	}
	options, err := c.options(s)
	if err != nil {
		return err
	}
	debugged, err := debugsession.Open(s.ctx, options)
	if err != nil {
		return err
	}
	defer debugged.Close()

	logRoute(debugged.Frame.Device)
	report, err := debugged.Report(c.Watch)
	if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		logf("warning: %s", warning)
	}
	if c.JSON {
		return printJSON(s, report)
	}
	_, err = s.out.WriteString(report.Text())
	return err
}

func (c *debugCommand) options(s *session) (debugsession.Options, error) {
	pipeline, err := c.Pipeline.pipeline(c.FPS)
	pipeline.File = c.File
	job := headless.PauseOptions{
		Pipeline: pipeline, Frames: c.Frames.Range, Span: c.Frames.span, Node: c.Node, Pass: c.Pass,
		Route: c.Route.options(), Timeout: time.Duration(c.Timeout), StatusPage: s.statusPage, OnTimeout: s.abort,
	}
	return debugsession.Options{PauseOptions: job, Item: c.workItem()}, err
}

// workItem returns the user's choice. An editor need not make one at the start.
func (c *debugCommand) workItem() kerneldebug.WorkItem {
	switch {
	case c.Pixel != nil:
		return c.Pixel.WorkItem
	case c.Item != nil:
		return c.Item.WorkItem
	}
	return kerneldebug.WithIndex(0)
}
