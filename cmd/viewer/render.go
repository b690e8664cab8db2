package main

import (
	"example.com/kernelscope/app"
	"example.com/kernelscope/internal/frames"
)

type renderCommand struct {
	Pipeline pipelineFlags `embed:""`
	Output   string        `short:"o" required:"" placeholder:"FILE" help:"A .png or .jpg file; for several frames, a name such as out%04d.png."`
	Frames   framesFlag    `placeholder:"N|A-B" help:"The first N frames, or frames A to B, counted from 0 (default: 1)."`
	FPS      rateFlag      `default:"30" placeholder:"R" help:"Frames a second; time = frame / fps (default: 30)."`
	Route    routeFlags    `embed:""`
	JSON     bool          `help:"Print a report on standard output."`
}

func (c *renderCommand) Run(s *session) error {
	report, err := app.Render(s.ctx, app.RenderJob{
		Pipeline: c.Pipeline.pipeline(c.FPS), Output: frames.Pattern(c.Output), Frames: c.Frames.Range,
		Route: c.Route.options(), Opened: sayRoute, Files: &s.files,
	})
	if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		say("warning: %s", warning)
	}
	written := report.Outputs[0]
	if report.Frames > 1 {
		written += " to " + report.Outputs[report.Frames-1]
	}
	say("wrote %s (%dx%d) in %.2f s", written, report.Width, report.Height, report.Seconds)
	if c.JSON {
		return printJSON(s, report)
	}
	return nil
}
