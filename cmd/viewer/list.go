package main

import (
	"fmt"
	"strings"

	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/signature"
	"example.com/kernelscope/kernels"
)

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
			fmt.Fprintf(&page, "    %s=%s\t%v, %g to %g\t%s\n", c.Name, strings.Trim(fmt.Sprint(c.Default), "[]"), c.Type, c.Min, c.Max, help)
		}
	}
	return printTable(s, page.String())
}
