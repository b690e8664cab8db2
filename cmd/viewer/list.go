package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/signature"
	"example.com/kernelscope/internal/source"
	"example.com/kernelscope/kernels"
)

type listCommand struct{}

func (listCommand) Run(s *session) error {
	var page strings.Builder
	for _, name := range kernels.Names() {
		text, _ := kernels.Source(name)
		node, err := binding.Bind(name, signature.Parse(source.FromText(name, text)).Unconfirmed(), name)
		if err != nil {
			return err
		}
		fmt.Fprintf(&page, "%s: %s\n", name, node.Help)
		for _, c := range node.Controls {
			fmt.Fprintf(&page, "    %s=%s\t%v, %g to %g\t%s\n", c.Name, strings.Trim(fmt.Sprint(c.Default), "[]"), c.Type, c.Min, c.Max, c.Help)
		}
	}
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	if _, err := table.Write([]byte(page.String())); err != nil {
		return err
	}
	return table.Flush()
}
