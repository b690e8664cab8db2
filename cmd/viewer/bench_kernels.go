package main

import (
	"fmt"
	"strings"

	"example.com/kernelscope/app/bench"
	"example.com/kernelscope/internal/image/pixel"
)

func (c *benchCommand) job(s *session) (bench.Job, error) {
	pipeline, err := c.Pipeline.pipeline(c.FPS)
	pipeline.File = c.File
	return bench.Job{Pipeline: pipeline, Frames: c.Frames, Route: c.Route.options(), StatusPage: s.statusPage}, err
}

func (c *benchCommand) timeKernels(s *session) error {
	job, err := c.job(s)
	if err != nil {
		return err
	}
	timing, err := bench.Kernels(s.ctx, bench.KernelsJob{
		Job: job, Output: c.Output, Advise: !c.NoAdvice,
		OnStuck: func(soFar bench.Timing) {
			if err := c.printTiming(s, soFar); err != nil {
				s.abort(err)
			}
			s.exit(0)
		},
	})
	if err != nil {
		return err
	}
	return c.printTiming(s, timing)
}

func (c *benchCommand) printTiming(s *session, timing bench.Timing) error {
	logRoute(timing.Info)
	for _, shader := range timing.Shaders {
		logf("%v", shader)
	}
	logWarnings(timing.Warnings)
	if c.JSON {
		return printJSON(s, timing)
	}

	var page strings.Builder
	size := pixel.Size{W: timing.Width, H: timing.Height, D: timing.Slices}
	fmt.Fprintf(&page, "%v on %s; device time, the median of %d frames\n", size, timing.Device, timing.Frames)
	for _, launch := range timing.Launches {
		describeLaunch(&page, launch)
	}
	fmt.Fprintf(&page, "%10.3f ms  from the first start to the last end\n", timing.Total)
	fmt.Fprintf(&page, "\n%s\n", strings.ReplaceAll(bench.BytesNote, ". ", ".\n"))

	for _, section := range timing.TrialSections() {
		fmt.Fprintf(&page, "\n%s:\n", section.Heading)
		for _, trial := range section.Trials {
			fmt.Fprintf(&page, "  %s\n", trial.Summary())
			for _, line := range trial.Details() {
				fmt.Fprintf(&page, "    %s\n", line)
			}
		}
	}
	_, err := s.out.WriteString(page.String())
	return err
}

func describeLaunch(page *strings.Builder, l bench.TimedLaunch) {
	where := l.Track
	if l.Lowered {
		where += ", lowered"
	}
	fmt.Fprintf(page, "%10.3f ms  %s (%s; %s)\n", l.Time, l.Kernel, where, l.DescribeGroup())
	for _, line := range []string{l.DescribeBytes(), l.DescribeShare(), l.DescribeMemory()} {
		if line != "" {
			fmt.Fprintf(page, "%17s%s\n", "", line)
		}
	}
}

// compareVersions carries out --against.
func (c *benchCommand) compareVersions(s *session) error {
	job, err := c.job(s)
	if err != nil {
		return err
	}
	result, err := bench.Against(s.ctx, job, *c.Against)
	if err != nil {
		return err
	}

	logRoute(result.Info)
	logWarnings(result.Warnings)
	if c.JSON {
		return printJSON(s, result)
	}

	var page strings.Builder
	size := pixel.Size{W: result.Width, H: result.Height, D: result.Slices}
	fmt.Fprintf(&page, "%v on %s; device time, the median of %d rounds in turns\n", size, result.Device, result.Speed.Rounds)
	fmt.Fprintf(&page, "%10.3f ms  %s\n%10.3f ms  %s\n", result.Speed.TimeA, result.A, result.Speed.TimeB, result.B)
	fmt.Fprintf(&page, "Speed: %s\nPixels: %v\n", result.DescribeSpeed(), result.Pixels)
	_, err = s.out.WriteString(page.String())
	return err
}

func logWarnings(warnings []string) {
	for _, warning := range warnings {
		logf("warning: %s", warning)
	}
}
