package main

import (
	"fmt"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/kernels"
)

// listCommand lists the built-in kernels and their controls.
type listCommand struct{}

func (listCommand) Run(s *session) error {
	var page strings.Builder
	for _, name := range kernels.Names() {
		src, err := kernels.Load(name)
		if err != nil {
			return err
		}
		node, err := binding.Bind(name, signature.Parse(src).Unconfirmed(), name)
		if err != nil {
			return err
		}

		fmt.Fprintf(&page, "%s: %s\n", name, node.Help)
		for _, c := range node.Controls {
			help := c.Help
			if c.Menu != nil {
				help = strings.TrimSpace(fmt.Sprintf("From 0: %s. %s", strings.Join(c.Menu, ", "), help))
			}
			values := fmt.Sprintf("%v, %g to %g", c.Type, c.Min, c.Max)
			switch {
			case c.Limit == nil:
			case *c.Limit == binding.Limit{Low: c.Min, High: c.Max}:
				values = fmt.Sprintf("%v, limit %v", c.Type, c.Limit)
			default:
				values += fmt.Sprintf(", limit %v", c.Limit)
			}
			fmt.Fprintf(&page, "    %s=%s\t%s\t%s\n", c.Name, strings.Trim(fmt.Sprint(c.Default), "[]"), values, help)
		}
	}
	return printTable(s, page.String())
}
