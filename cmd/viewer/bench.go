package main

import (
	"errors"
	"fmt"
	"strings"

	"example.com/kernelscope/app"
	"example.com/kernelscope/internal/pixel"
)

type benchCommand struct {
	Size   sizeFlag   `default:"3840x2160" placeholder:"WxH" help:"The picture's size (default: 3840x2160)."`
	Format formatFlag `default:"rgba8" placeholder:"F" help:"rgba8, rgba16, rgba16f or rgba32f (default: rgba8)."`
	Frames int        `default:"200" placeholder:"N" help:"Frames for each figure (default: 200)."`
	Soak   int        `default:"10000" placeholder:"N" help:"Small frames over which leaks are counted; 0 for none (default: 10000)."`
	Route  routeFlags `embed:""`
	JSON   bool       `help:"Print the figures as JSON."`
}

func (c *benchCommand) Validate() error {
	switch {
	case c.Frames < 1 || c.Frames > 1e6 || c.Soak < 0:
		return errors.New("--frames must be from 1 to 1000000, and --soak at least 0")
	case c.Format.Channels != 4 || c.Format.Type > pixel.Float:
		return errors.New("--format must be rgba8, rgba16, rgba16f or rgba32f, as the shared textures are")
	}
	return nil
}

func (c *benchCommand) Run(s *session) error {
	rows, err := app.Bench(s.ctx, app.BenchJob{
		Size: c.Size.Size, Format: c.Format.Format, Frames: c.Frames, Soak: c.Soak, Route: c.Route.options(),
		Progress: func(row app.BenchRow) {
			if row.Skipped == "" {
				say("timed %s", row.Label())
			}
		},
	})
	if err != nil {
		return err
	}
	if err := c.print(s, rows); err != nil {
		return err
	}
	for _, row := range rows {
		if l := row.Leaks; l != nil && max(l.GLObjects, l.CLEvents, l.Descriptors) > 0 {
			return fmt.Errorf("%s leaks handles", row.Label())
		}
	}
	return nil
}

func (c *benchCommand) print(s *session, rows []app.BenchRow) error {
	if c.JSON {
		return printJSON(s, struct {
			Width  int            `json:"width"`
			Height int            `json:"height"`
			Format string         `json:"format"`
			Frames int            `json:"frames"`
			Routes []app.BenchRow `json:"routes"`
		}{c.Size.W, c.Size.H, c.Format.String(), c.Frames, rows})
	}
	var page strings.Builder
	fmt.Fprintf(&page, "One %v %v frame: acquire, invert, release, off-screen draw. %d frames for each figure.\n", c.Size, c.Format, c.Frames)
	for _, row := range rows {
		describeRow(&page, row)
	}
	_, err := s.out.WriteString(page.String())
	return err
}

func describeRow(page *strings.Builder, r app.BenchRow) {
	if r.Skipped != "" {
		fmt.Fprintf(page, "\n%s, sync %s: skipped: %s\n", r.Route, r.Sync, r.Skipped)
		return
	}
	fmt.Fprintf(page, "\n%s on %s; GL on %s through %s\n", r.Label(), r.Device, r.GL, strings.ToUpper(r.Binding))
	fmt.Fprintf(page, "  median %.3f ms, p95 %.3f; back to back %.3f; new input %.3f; the window's way %.3f; %g Go allocations a frame\n",
		r.Median, r.P95, r.BackToBack, r.NewInput, r.WindowWay, r.Allocations)
	if r.Naive > 0 {
		fmt.Fprintf(page, "  a naive copy both ways, with no draw: %.3f ms\n", r.Naive)
	}
	if l := r.Leaks; l != nil {
		fmt.Fprintf(page, "  after %d frames: %+d GL objects, %+d OpenCL events, %+d descriptors; bytes: %+d Go, %+d C, %+d device\n",
			l.Frames, l.GLObjects, l.CLEvents, l.Descriptors, l.GoBytes, l.CBytes, l.DeviceBytes)
	}
}
