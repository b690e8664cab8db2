package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/app/kernelinfo"
	"example.com/kernelscope/app/workspace"
)

// inspectCommand shows how each argument of a kernel would be bound.
type inspectCommand struct {
	File    string      `arg:"" help:"FILE.cl[:KERNEL], a shader, a .spv file, a built-in's name, a .toml pipeline or Shadertoy's .json."`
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
	inspection, err := kernelinfo.Inspect(p, c.Device)
	if err != nil {
		return err
	}

	for _, warning := range inspection.Warnings {
		logf("warning: %s", warning)
	}
	if c.JSON {
		err = printJSON(s, inspection)
	} else {
		err = printInspection(s, inspection)
	}
	if err == nil && slices.ContainsFunc(inspection.Kernels, func(k kernelinfo.Kernel) bool { return k.Error != "" }) {
		return errors.New("not every kernel can be bound")
	}
	return err
}

func printInspection(s *session, inspection kernelinfo.Inspection) error {
	var page strings.Builder
	for _, k := range inspection.Kernels {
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

	if inspection.GL != "" {
		fmt.Fprintf(&page, "Shaders were built on %s. ", inspection.GL)
	}
	if inspection.Device != "" && slices.ContainsFunc(inspection.Kernels, func(k kernelinfo.Kernel) bool { return k.API != workspace.GLShaders }) {
		fmt.Fprintf(&page, "Built on %s. ", inspection.Device)
	}
	page.WriteString("--bind ARGUMENT=ROLE overrides a role.\n")
	return printTable(s, page.String())
}
