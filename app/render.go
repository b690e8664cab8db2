package app

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.com/kernelscope/internal/frames"
	"example.com/kernelscope/internal/imagefile"
	"example.com/kernelscope/interop"
)

// RenderJob is a headless render.
type RenderJob struct {
	Pipeline Pipeline
	Output   frames.Pattern
	Frames   frames.Range
	Route    interop.Options
	Opened   func(interop.Info) // called once the pipeline is ready to run
	Files    *Gate
}

// Report is what a render did.
type Report struct {
	interop.Info
	Frames   int      `json:"frames"`
	Width    int      `json:"width"`
	Height   int      `json:"height"`
	Outputs  []string `json:"outputs"`
	Warnings []string `json:"warnings"`
	Seconds  float64  `json:"seconds"`
}

// Render runs the job. Every file that it leaves is whole.
func Render(ctx context.Context, job RenderJob) (Report, error) {
	start := time.Now()
	if err := job.check(); err != nil {
		return Report{}, err
	}
	if len(job.Pipeline.Kernels) == 0 {
		job.Pipeline.Kernels = []string{"copy"}
	}
	if err := job.Route.Prepare(); err != nil {
		return Report{}, err
	}
	w, err := newWorkspace(job.Pipeline)
	if err != nil {
		return Report{}, err
	}
	d, err := openHeadless(ctx, job.Route)
	if err != nil {
		return Report{}, err
	}
	defer d.close()
	d.wary = true
	size := w.outputSize(w.Inputs)
	format, _ := imagefile.Depth(string(job.Output), depth(w.Inputs))
	if err := d.bindAll(w); err != nil {
		return Report{}, err
	}
	if err := d.prepare(w, w.Inputs, size, format); err != nil {
		return Report{}, err
	}
	report := Report{Info: d.bridge.Info(), Width: size.W, Height: size.H, Warnings: []string{}}
	report.Warnings = append(report.Warnings, w.warnings()...)
	job.Opened(report.Info)

	out := newWriter(size, format, job.Files)
	err = d.renderFrames(ctx, w, job, out, &report)
	if err = cmp.Or(err, out.wait()); err != nil {
		return Report{}, err
	}
	report.Frames, report.Seconds = len(report.Outputs), time.Since(start).Seconds()
	return report, nil
}

func (d *device) renderFrames(ctx context.Context, w *Workspace, job RenderJob, out *writer, report *Report) error {
	first := job.Frames.First
	if d.plan.Stateful {
		first = 0
	}
	var blank blankFrames
	for w.Frame = first; w.Frame <= job.Frames.Last; w.Frame++ {
		var err error
		if w.Frame < job.Frames.First {
			err = d.simulate(w)
		} else {
			err = d.frame(w, false)
		}
		if err != nil {
			return fmt.Errorf("frame %d: %w", w.Frame, explainFault(err))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if w.Frame < job.Frames.First {
			continue
		}
		picture, err := out.next()
		if err == nil {
			err = d.result().Read(picture)
		}
		if err != nil {
			return err
		}
		blank.see(picture)
		name := job.Output.Name(w.Frame)
		out.write(name, picture)
		report.Outputs = append(report.Outputs, name)
	}
	w.Frame = job.Frames.Last
	report.Warnings = append(report.Warnings, blank.warnings(d, w)...)
	return nil
}
