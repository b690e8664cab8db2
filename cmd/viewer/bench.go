package main

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"example.com/kernelscope/app/bench"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
)

// benchCommand times a frame on each route or, if it is given kernels or a pipeline file, times those kernels.
type benchCommand struct {
	File     string        `arg:"" optional:"" name:"pipeline" help:"A .toml pipeline file or Shadertoy's .json, whose kernels are timed."`
	Pipeline pipelineFlags `embed:""`
	Output   string        `short:"o" placeholder:"FILE" help:"With kernels: write the last frame that was timed."`
	Against  *string       `placeholder:"NAME|FILE" help:"Compare the pixels and the speed with another version of the kernel, or of the pipeline file."`
	NoAdvice bool          `help:"With kernels: do not try changes to your own kernels."`
	FPS      rateFlag      `placeholder:"R" help:"With kernels: frames a second; time = frame / fps (default: 30)."`
	Frames   int           `default:"200" placeholder:"N" help:"Frames for each figure (default: 200)."`
	Soak     int           `default:"10000" placeholder:"N" help:"Small frames over which leaks are counted; 0 for none (default: 10000)."`
	Route    routeFlags    `embed:""`
	JSON     bool          `help:"Print the figures as JSON."`
}

// benchSize is the picture size when neither --size, an input nor a pipeline file gives a size.
var benchSize = pixel.Size{W: 3840, H: 2160}

func (c *benchCommand) timesKernels() bool { return len(c.Pipeline.Kernel) > 0 || c.File != "" }

func (c *benchCommand) Validate() error {
	format := c.Pipeline.Format
	onlySizeAndFormat := reflect.DeepEqual(c.Pipeline, pipelineFlags{Size: c.Pipeline.Size, Format: format, Kernels: kernelFlags{Shaders: "auto"}})
	switch {
	case c.Frames < 1 || c.Frames > 1e6 || c.Soak < 0:
		return errors.New("--frames must be from 1 to 1000000, and --soak at least 0")
	case c.File != "" && !workspace.IsPipelineFile(c.File):
		return notAPipelineFile(c.File)
	case c.Against != nil && (*c.Against == "" || !c.timesKernels()):
		return errors.New("--against compares two versions, as in: viewer bench -k a.cl --against b.cl")
	case c.Against != nil && c.Output != "":
		return errors.New("-o writes one version's picture, so it does not go with --against")
	case !c.timesKernels() && (c.Output != "" || c.NoAdvice || c.FPS != 0 || !onlySizeAndFormat):
		return errors.New("-o, --no-advice, --fps, and all of a pipeline's flags but --size and --format, are for timing kernels; name one with -k")
	case format.Channels > 0 && len(c.Pipeline.Input) == 0 && (format.Channels != 4 || format.Type > pixel.Float):
		return errors.New("--format must be rgba8, rgba16, rgba16f or rgba32f, as the shared textures are")
	}
	return nil
}

func (c *benchCommand) Run(s *session) error {
	if len(c.Pipeline.Input) == 0 && c.File == "" {
		c.Pipeline.Size.Size = cmp.Or(c.Pipeline.Size.Size, benchSize)
	}
	switch {
	case c.Against != nil:
		return c.compareVersions(s)
	case c.timesKernels():
		return c.timeKernels(s)
	}
	return c.timeRoutes(s)
}

// timeRoutes times a frame on each route, and fails if a route leaks handles.
func (c *benchCommand) timeRoutes(s *session) error {
	c.Pipeline.Format.Format = cmp.Or(c.Pipeline.Format.Format, pixel.RGBA8)
	rows, err := bench.Routes(s.ctx, bench.RoutesJob{
		Size: c.Pipeline.Size.Size, Format: c.Pipeline.Format.Format,
		Frames: c.Frames, SoakFrames: c.Soak, Route: c.Route.options(),
		OnRow: func(row bench.RouteRow) {
			if row.Skipped == "" {
				logf("timed %s", row.Label())
			}
		},
	})
	if err != nil {
		return err
	}

	if err := c.printRoutes(s, rows); err != nil {
		return err
	}
	for _, row := range rows {
		if l := row.Leaks; l != nil && max(l.GLObjects, l.CLEvents, l.Descriptors) > 0 {
			return fmt.Errorf("%s leaks handles", row.Label())
		}
	}
	return nil
}

// routesReport is the document that bench --json prints when it times routes.
type routesReport struct {
	Width  int              `json:"width"`
	Height int              `json:"height"`
	Format string           `json:"format"`
	Frames int              `json:"frames"`
	Routes []bench.RouteRow `json:"routes"`
}

func (c *benchCommand) printRoutes(s *session, rows []bench.RouteRow) error {
	if c.JSON {
		return printJSON(s, routesReport{
			Width: c.Pipeline.Size.W, Height: c.Pipeline.Size.H, Format: c.Pipeline.Format.String(),
			Frames: c.Frames, Routes: rows,
		})
	}

	var page strings.Builder
	fmt.Fprintf(&page, "One %v %v frame: acquire, invert, release, off-screen draw. %d frames for each figure.\n",
		c.Pipeline.Size, c.Pipeline.Format, c.Frames)
	for _, row := range rows {
		describeRow(&page, row)
	}
	_, err := s.out.WriteString(page.String())
	return err
}

func describeRow(page *strings.Builder, r bench.RouteRow) {
	if r.Skipped != "" {
		fmt.Fprintf(page, "\n%s, sync %s: skipped: %s\n", r.Route, r.Sync, r.Skipped)
		return
	}
	fmt.Fprintf(page, "\n%s on %s; GL on %s through %s\n", r.Label(), r.Device, r.GL, strings.ToUpper(r.Binding))
	fmt.Fprintf(page,
		"  median %.3f ms, p95 %.3f; back to back %.3f; new input %.3f; the window's way %.3f; %g Go allocations a frame\n",
		r.Median, r.P95, r.BackToBack, r.NewInput, r.WindowWay, r.Allocations)
	if r.Naive > 0 {
		fmt.Fprintf(page, "  a naive copy both ways, with no draw: %.3f ms\n", r.Naive)
	}
	if l := r.Leaks; l != nil {
		fmt.Fprintf(page,
			"  after %d frames: %+d GL objects, %+d OpenCL events, %+d descriptors; bytes: %+d Go, %+d C, %+d device\n",
			l.Frames, l.GLObjects, l.CLEvents, l.Descriptors, l.GoBytes, l.CBytes, l.DeviceBytes)
	}
}
