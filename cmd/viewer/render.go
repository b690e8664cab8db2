package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"example.com/kernelscope/app/encode"
	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/mesh/meshfile"
)

// renderCommand runs a pipeline without a display, and writes its results to files.
type renderCommand struct {
	Files        []string      `arg:"" optional:"" name:"pipeline" sep:"none" help:"A .toml pipeline file, or Shadertoy's .json."`
	Pipeline     pipelineFlags `embed:""`
	Output       []string      `short:"o" sep:"none" placeholder:"FILE" help:"A picture, a video, an .obj or .ply mesh, a name such as out%04d.png, or - or png:- for standard output; repeat for a kernel's further outputs."`
	Buffer       []string      `sep:"none" placeholder:"[NODE.][PASS.]ARG=FILE" help:"Write a buffer as .npy or .csv, or a pass's picture also as .exr, .tif or .png: after the last frame, or with a number in the name after each."`
	Measure      probeFlags    `embed:""`
	Encoding     outputFlags   `embed:""`
	Frames       framesFlag    `placeholder:"N|A-B" help:"The first N frames, or frames A to B, counted from 0 (default: all that the input or pipeline has, or 1)."`
	FPS          rateFlag      `placeholder:"R" help:"Frames a second; time = frame / fps (default: the video's, or 30)."`
	Each         []string      `sep:"none" placeholder:"GLOB" help:"One run for each file of a glob or folder, as the first input; name the outputs as in out/{name}.png."`
	SkipExisting bool          `help:"Leave out the outputs that are there already."`
	Check        bool          `help:"Find the lines that reach out of bounds, race, diverge at a barrier, read unset memory, make a NaN and more, with status 1."`
	Timeout      timeFlag      `placeholder:"DURATION" help:"Give up if the kernels of one frame take longer, as in 10s."`
	Trace        string        `placeholder:"FILE" help:"Write a timeline of GL and OpenCL, in Chrome's trace format."`
	Route        routeFlags    `embed:""`
	JSON         bool          `help:"Print a report on standard output."`
}

// probeFlags make the outputs get numbers from inside a kernel, in place of the picture.
type probeFlags struct {
	Probe []string `sep:"none" placeholder:"FILE:LINE=EXPRESSION" help:"Write an expression's value just after a line, for each pixel, with a further channel, reached."`
	Round *int     `placeholder:"N" help:"With --probe in a loop: the round, counted from 0 (default: each pixel's last)."`
	Heat  bool     `help:"Write the number of statements that each pixel executes. --json gives each line's count and divergence."`
	Node  string   `placeholder:"NODE" help:"The node for --probe or --heat (default: the last that fits)."`
	Pass  string   `placeholder:"N|KERNEL" help:"The launch of that node (default: the last that fits)."`
}

func (f probeFlags) Validate() error {
	switch {
	case f.Probe != nil && f.Heat:
		return errors.New("--probe and --heat would share the outputs; give one")
	case len(f.Probe) > 1:
		return errors.New("a render takes one probe; a vector such as (float2)(a, b) shows several values of a line")
	case f.Probe != nil && f.Probe[0] == "":
		return errors.New("--probe is empty; write FILE:LINE=EXPRESSION")
	case f.Round != nil && f.Probe == nil:
		return errors.New("--round is for --probe")
	case f.Round != nil && (*f.Round < 0 || *f.Round > math.MaxInt32):
		return fmt.Errorf("--round: %d is not from 0 to %d", *f.Round, math.MaxInt32)
	case f.measurement() == nil && (f.Node != "" || f.Pass != ""):
		return errors.New("--node and --pass are for --probe and --heat")
	}
	return nil
}

// measurement returns nil if the outputs get the picture.
func (f probeFlags) measurement() *headless.ProbeOptions {
	if f.Probe == nil && !f.Heat {
		return nil
	}
	m := &headless.ProbeOptions{Round: kerneldebug.LastRound, Node: f.Node, Pass: f.Pass}
	if f.Probe != nil {
		m.Probe = f.Probe[0]
	}
	if f.Round != nil {
		m.Round = *f.Round
	}
	return m
}

// outputFlags say how the outputs are stored.
type outputFlags struct {
	Depth    depthFlag `placeholder:"8|16|16f|32f" help:"The output's bits a channel (default: the input's). TIFF and .npy also hold 32, 64, 8i, 16i, 32i, 64i and 64f."`
	Alpha    string    `enum:"auto,keep,drop" default:"auto" placeholder:"auto|keep|drop" help:"Whether a video has alpha (default: if its source has). With drop, pictures are opaque too."`
	Codec    string    `placeholder:"NAME" help:"A video's codec: ${codecs} (default: a master's own where the container holds it, or else the container's usual one)."`
	Quality  *int      `placeholder:"1-100" help:"The quality of a JPEG (default: 92), a WebP or a video."`
	Metadata string    `enum:"auto,all,none" default:"auto" placeholder:"auto|all|none" help:"How much of the input's metadata is carried over (default: all but its location)."`
}

func (f outputFlags) Validate() error {
	if f.Quality != nil && (*f.Quality < 1 || *f.Quality > 100) {
		return fmt.Errorf("--quality: %d is not from 1 to 100", *f.Quality)
	}
	return nil
}

func (f outputFlags) options() encode.Options {
	options := encode.Options{
		Depth: f.Depth.SampleType, Codec: strings.ToLower(f.Codec),
		Alpha:    map[string]video.AlphaMode{"keep": video.AlphaKeep, "drop": video.AlphaDrop}[f.Alpha],
		Metadata: map[string]metadata.Policy{"all": metadata.All, "none": metadata.None}[f.Metadata],
	}
	if f.Quality != nil {
		options.Quality = *f.Quality
	}
	return options
}

func (c *renderCommand) Validate() error {
	rest, err := takePipelineFile(new(workspace.Pipeline), c.Files)
	if len(rest) > 0 && len(c.Each) == 0 {
		return notAPipelineFile(rest[0])
	}
	return cmp.Or(err, c.addOutputs(new(headless.Job)))
}

func (c *renderCommand) Run(s *session) error {
	if os.Getenv("GOGC") == "" {
		// The heap is mostly pixels, which take no time to mark. Frequent collections are therefore cheap, and keep
		// garbage from piling up.
		debug.SetGCPercent(10)
	}

	pipeline, err := c.Pipeline.pipeline(c.FPS)
	if err != nil {
		return err
	}
	bar := newProgress("frames")
	job := headless.Job{
		Pipeline: pipeline, Options: c.Encoding.options(), Measurement: c.Measure.measurement(),
		Frames: c.Frames.Range, Span: c.Frames.span, SkipExisting: c.SkipExisting,
		Route: c.Route.options(), Gate: &s.writeGate, OnProgress: bar.show, OnOpened: logRoute,
		Check: c.Check, Timeout: time.Duration(c.Timeout), Trace: c.Trace, StatusPage: s.statusPage,
		OnTimeout: s.abort,
		OnFailure: func(f headless.Failure) {
			bar.clear()
			logf("%s", f.Error)
		},
	}
	// Any further arguments are the files of an unquoted --each glob, which the shell has expanded.
	expanded, _ := takePipelineFile(&job.Pipeline, c.Files)
	job.Each = slices.Concat(c.Each, expanded)
	if err := c.addOutputs(&job); err != nil {
		return err
	}

	report, err := headless.Render(s.ctx, job)
	bar.clear()
	if err != nil {
		return err
	}

	logSummary(report, len(job.Each) > 0)
	if c.JSON {
		err = printJSON(s, report)
	}
	if n := len(report.Failures); n > 0 && len(job.Each) > 0 {
		return errors.Join(err, fmt.Errorf("%d file(s) failed", n))
	} else if n > 0 {
		return errors.Join(err, errors.New(report.Failures[0].Error))
	}
	if n := len(report.Findings); n > 0 {
		return errors.Join(err, fmt.Errorf("the check found %d mistake(s)", n))
	}
	if n := len(report.NotChecked); n > 0 {
		logf("the check found no mistake in what it could check, and left out %d thing(s)", n)
	} else if c.Check {
		logf("the check found nothing")
	}
	return err
}

// addOutputs sorts the outputs into pictures and buffers. A .csv or a mesh can only be a buffer or a measurement.
func (c *renderCommand) addOutputs(job *headless.Job) error {
	for _, output := range c.Output {
		file, err := c.outputFile(output, job.Pipeline.Inputs)
		if err != nil {
			return err
		}
		isBuffer := strings.EqualFold(filepath.Ext(string(file)), ".csv") || meshfile.HasExtension(string(file))
		if isBuffer && job.Measurement == nil {
			job.Buffers = append(job.Buffers, headless.BufferOutput{File: file})
		} else {
			job.Outputs = append(job.Outputs, file)
		}
	}
	for _, buffer := range c.Buffer {
		name, output, _ := strings.Cut(buffer, "=")
		if name == "" || output == "" {
			return fmt.Errorf("--buffer %s: write ARG=FILE or NODE.ARG=FILE, as in pos=positions.npy", buffer)
		}
		if output == "-" {
			output = "csv:-"
		}
		file, err := c.outputFile(output, nil)
		if err != nil {
			return err
		}
		job.Buffers = append(job.Buffers, headless.BufferOutput{Name: name, File: file})
	}
	return nil
}

// outputFile parses the name of an output. If the output is - and so names no format, the inputs decide the format.
func (c *renderCommand) outputFile(output string, inputs []string) (frames.Pattern, error) {
	name, isStream := standardOutputName(output, inputs)
	if isStream && c.JSON {
		return "", fmt.Errorf("%s and --json would share standard output; write one of them to a file", output)
	}
	return frames.ParsePattern(name), nil
}

// logSummary prints a render's shaders, findings and warnings, and says what was written. each is true for --each.
func logSummary(report headless.Report, each bool) {
	for _, shader := range report.Shaders {
		if !slices.Contains(report.Warnings, shader.String()) {
			logf("%v", shader.NodeShaderChoice)
		}
	}
	for _, finding := range report.Findings {
		logf("%v", finding)
	}
	for _, warning := range report.Warnings {
		logf("warning: %s", warning)
	}
	for _, what := range report.NotChecked {
		logf("not checked: %s", what)
	}
	if report.Skipped > 0 {
		logf("skipped %d frame(s) that are there already", report.Skipped)
	}

	n := len(report.Outputs)
	switch {
	case n == 0:
	case each:
		logf("wrote %d file(s) in %.2f s", n, report.Seconds)
	default:
		logf("%s", report.DescribeOutputs())
	}
}
