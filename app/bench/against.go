package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
	"example.com/kernelscope/interop"
)

// Comparison says whether two versions of a pipeline give the same pixels, and which is faster.
type Comparison struct {
	interop.Info
	A        string          `json:"a"`
	B        string          `json:"b"`
	Width    int             `json:"width"`
	Height   int             `json:"height"`
	Slices   int             `json:"slices"` // The depth of a result that is a volume, or zero.
	Pixels   PixelComparison `json:"pixels"`
	Speed    SpeedComparison `json:"speed"` // From the start of the first launch to the end of the last.
	Warnings []string        `json:"warnings"`
}

// comparedPipeline is one side of a comparison.
type comparedPipeline struct {
	name     string // The kernel or the pipeline file in which it differs from the other side.
	pipeline workspace.Pipeline

	workspace *workspace.Workspace
	run       *pipelineRun
	pictures  []*pixel.Image
}

// versionsOf returns the pipeline, and the pipeline with other in place of one part. A pipeline file replaces the pipeline's
// file. A kernel replaces the last kernel that is a file, or the last kernel if all are built-ins.
func versionsOf(p workspace.Pipeline, other string) (a, b *comparedPipeline, err error) {
	a = &comparedPipeline{pipeline: p}
	b = &comparedPipeline{pipeline: p, name: other}
	switch {
	case workspace.IsPipelineFile(other) && p.File == "":
		return nil, nil, errors.New("it is a pipeline file, so compare it with another: viewer bench A.toml --against B.toml")
	case workspace.IsPipelineFile(other):
		a.name = p.File
		b.pipeline.File = other
		return a, b, nil
	case len(p.Kernels) == 0:
		return nil, nil, errors.New("there is no -k for it to replace; compare a pipeline file with another pipeline file")
	}

	replaced := len(p.Kernels) - 1
	for i, ref := range p.Kernels {
		if file, _ := workspace.SplitRef(ref); file != "" {
			replaced = i
		}
	}
	a.name = p.Kernels[replaced]
	b.pipeline.Kernels = slices.Clone(p.Kernels)
	b.pipeline.Kernels[replaced] = other
	return a, b, nil
}

// Against compares the job's pipeline with a version that has another kernel or another pipeline file.
func Against(ctx context.Context, job Job, other string) (Comparison, error) {
	aboutOther := func(err error) error { return workspace.AtPlace("--against "+other, err) }
	a, b, err := versionsOf(job.Pipeline, other)
	if err != nil {
		return Comparison{}, workspace.UsageError{Err: aboutOther(err)}
	}
	if err := a.load(ctx, job); err != nil {
		return Comparison{}, err
	}
	if err := b.load(ctx, job); err != nil {
		return Comparison{}, aboutOther(err)
	}

	d, err := openDevice(ctx, job)
	if err != nil {
		return Comparison{}, err
	}
	defer d.close()
	defer a.close()
	defer b.close()
	d.owner.Bridge.CL.LowerAtOnce()

	if err := a.start(ctx, d); err != nil {
		return Comparison{}, err
	}
	if err := b.start(ctx, d); err != nil {
		return Comparison{}, aboutOther(err)
	}
	return d.compare(ctx, a, b)
}

func (v *comparedPipeline) load(ctx context.Context, job Job) (err error) {
	v.workspace, err = job.loadWorkspace(ctx, v.pipeline)
	return err
}

// start builds the version, and warms it up.
func (v *comparedPipeline) start(ctx context.Context, d *benchDevice) (err error) {
	v.run, err = d.bind(ctx, v.workspace)
	if err != nil {
		return err
	}
	v.run.activity = "a kernel of the version with " + v.name
	if err := v.run.prepareAllOutputs(); err != nil {
		return err
	}
	v.pictures, err = v.run.warmUpAndRead(ctx)
	return err
}

func (v *comparedPipeline) close() {
	if v.run != nil {
		v.run.close()
	}
}

func (d *benchDevice) compare(ctx context.Context, a, b *comparedPipeline) (c Comparison, err error) {
	size := a.run.engine.ResultSize()
	c = Comparison{Info: d.owner.Bridge.Info(), A: a.name, B: b.name, Width: size.W, Height: size.H, Slices: size.D, Warnings: []string{}}
	c.Pixels, err = comparePixels(a.pictures, b.pictures)
	if err != nil {
		return c, fmt.Errorf("the results of %s and %s cannot be compared: %w", a.name, b.name, err)
	}
	wholeFrame := func(_ *pipelineRun, events []engine.Event) time.Duration { return timeFromFirstToLast(events) }
	c.Speed, err = d.timeInRounds(ctx, a.run, b.run, wholeFrame)
	if err != nil {
		return c, err
	}

	for _, v := range []*comparedPipeline{a, b} {
		c.Warnings = remark.Add(c.Warnings, v.run.warnings()...)
		if c.Pixels.Same {
			continue
		}
		repeats, err := v.run.repeats(ctx, v.pictures)
		if err != nil {
			return c, err
		}
		if !repeats {
			c.Warnings = remark.Add(c.Warnings, v.name+" gives other pixels each time that it runs; look for a race with viewer render --check")
		}
	}
	return c, nil
}
