package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"example.com/kernelscope/app/kernelinfo"
)

type inspectCommand struct {
	File    string      `arg:"" help:"FILE.cl[:KERNEL], a .comp or .spv file, a built-in's name, or a .toml pipeline."`
	Kernels kernelFlags `embed:""`
	Device  string      `placeholder:"N|NAME|cpu|gpu" help:"The OpenCL device whose compiler reads it (default: a GPU if there is one)."`
	JSON    bool        `help:"Print the bindings as JSON."`
}

func (c *inspectCommand) Run(s *session) error {
	p, err := c.Kernels.pipeline()
	if err != nil {
		return err
	}
	p.Kernels, _ = takePipelineFile(&p, []string{c.File})
	found, err := kernelinfo.Inspect(p, c.Device)
	if err != nil {
		return err
	}
	for _, warning := range found.Warnings {
		say("warning: %s", warning)
	}
	if c.JSON {
		err = printJSON(s, found)
	} else {
		err = printInspection(s, found)
	}
	if err == nil && slices.ContainsFunc(found.Kernels, func(k kernelinfo.Kernel) bool { return k.Error != "" }) {
		return errors.New("not every kernel can be bound")
	}
	return err
}

func printInspection(s *session, found kernelinfo.Inspection) error {
	var page strings.Builder
	for _, k := range found.Kernels {
		if k.Error != "" {
			fmt.Fprintf(&page, "%s: %s\n\n", k.Name, k.Error)
			continue
		}
		fmt.Fprintf(&page, "%s (%s): %s\n  ARGUMENT\tTYPE\tROLE\tWHY\tDETAIL\n", k.Name, k.Place, k.Launch)
		for _, a := range k.Args {
			fmt.Fprintf(&page, "  %s\t%s\t%s\t%s\t%s\n", a.Name, a.Type, a.Role, a.Why, a.Detail)
		}
		page.WriteString("\n")
	}
	if found.GL != "" {
		fmt.Fprintf(&page, "Shaders were built on %s. ", found.GL)
	}
	if found.Device != "" && slices.ContainsFunc(found.Kernels, func(k kernelinfo.Kernel) bool { return !k.Shader }) {
		fmt.Fprintf(&page, "Built on %s. ", found.Device)
	}
	page.WriteString("--bind ARGUMENT=ROLE overrides a role.\n")
	return printTable(s, page.String())
}

func printTable(s *session, text string) error {
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	if _, err := table.Write([]byte(text)); err != nil {
		return err
	}
	return table.Flush()
}
