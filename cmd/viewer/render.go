package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"example.com/kernelscope/app"
	"example.com/kernelscope/internal/frames"
	"example.com/kernelscope/internal/video"
)

type renderCommand struct {
	Files        []string      `arg:"" optional:"" name:"pipeline" sep:"none" help:"A .toml pipeline file."`
	Pipeline     pipelineFlags `embed:""`
	Output       []string      `short:"o" required:"" sep:"none" placeholder:"FILE" help:"A picture, a video, or a name such as out%04d.png; repeat for a kernel's further outputs."`
	Depth        depthFlag     `placeholder:"8|16|16f|32f" help:"The output's bits a channel (default: the input's)."`
	Alpha        string        `enum:"auto,keep,drop" default:"auto" placeholder:"auto|keep|drop" help:"Whether a video has alpha (default: if its source has). With drop, pictures are opaque too."`
	Frames       framesFlag    `placeholder:"N|A-B" help:"The first N frames, or frames A to B, counted from 0 (default: all that the input or pipeline has, or 1)."`
	FPS          rateFlag      `placeholder:"R" help:"Frames a second; time = frame / fps (default: the video's, or 30)."`
	Each         []string      `sep:"none" placeholder:"GLOB" help:"One run for each file of a glob or folder, as the first input; name the outputs as in out/{name}.png."`
	SkipExisting bool          `help:"Leave out the outputs that are there already."`
	Check        bool          `help:"Report pixels never written, NaN results and writes past a buffer's end, with status 1."`
	Timeout      timeFlag      `placeholder:"DURATION" help:"Give up if the kernels of one frame take longer, as in 10s."`
	Trace        string        `placeholder:"FILE" help:"Write a timeline of GL and OpenCL, in Chrome's trace format."`
	Route        routeFlags    `embed:""`
	JSON         bool          `help:"Print a report on standard output."`
}

func (c *renderCommand) Validate() error {
	rest, err := takePipelineFile(new(app.Pipeline), c.Files)
	if len(rest) > 0 && len(c.Each) == 0 {
		return fmt.Errorf("%s is not a .toml pipeline file; a picture goes after -i and a kernel after -k", rest[0])
	}
	return err
}

func (c *renderCommand) Run(s *session) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(10) // the heap is pixels, which take no time to mark, so garbage need not pile up beside them
	}
	bar := newProgress("frames")
	job := app.RenderJob{
		Pipeline: c.Pipeline.pipeline(c.FPS), Output: frames.Typed(c.Output[0]), Depth: c.Depth.Format,
		Alpha:  map[string]video.Alpha{"keep": video.AlphaKeep, "drop": video.AlphaDrop}[c.Alpha],
		Frames: c.Frames.Range, Whole: !c.Frames.given, Counted: c.Frames.counted, SkipExisting: c.SkipExisting,
		Route: c.Route.options(), Files: &s.files, Progress: bar.show, Opened: sayRoute,
		Check: c.Check, Timeout: time.Duration(c.Timeout), Trace: c.Trace, Board: s.board,
		Late: s.abort,
		Failed: func(f app.Failure) {
			bar.clear()
			say("%s", f.Error)
		},
	}
	expanded, _ := takePipelineFile(&job.Pipeline, c.Files) // what the shell has made of a glob that was not quoted
	job.Each = slices.Concat(c.Each, expanded)
	for _, output := range c.Output[1:] {
		job.More = append(job.More, frames.Typed(output))
	}
	report, err := app.Render(s.ctx, job)
	if bar.clear(); err != nil {
		return err
	}
	summarise(report, len(job.Each) > 0)
	if c.JSON {
		err = printJSON(s, report)
	}
	if n := len(report.Failures); n > 0 {
		return errors.Join(err, fmt.Errorf("%d file(s) failed", n))
	}
	if n := len(report.Findings); n > 0 {
		return errors.Join(err, fmt.Errorf("the check found %d mistake(s)", n))
	}
	if c.Check {
		say("the check found nothing")
	}
	return err
}

func summarise(report app.Report, each bool) {
	for _, finding := range report.Findings {
		say("%v", finding)
	}
	for _, warning := range report.Warnings {
		say("warning: %s", warning)
	}
	if report.Skipped > 0 {
		say("skipped %d frame(s) that are there already", report.Skipped)
	}
	switch n := len(report.Outputs); {
	case n == 0:
	case each:
		say("wrote %d file(s) in %.2f s", n, report.Seconds)
	case n == 1:
		say("wrote %s (%dx%d) in %.2f s", report.Outputs[0], report.Width, report.Height, report.Seconds)
	default:
		say("wrote %s to %s (%dx%d) in %.2f s", report.Outputs[0], report.Outputs[n-1], report.Width, report.Height, report.Seconds)
	}
}
