package main

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
	"example.com/kernelscope/kernels"
)

func TestListIsRecorded(t *testing.T) {
	testkit.Slow(t, "it runs clang on every built-in")
	var page strings.Builder
	for _, name := range kernels.Names() {
		src, err := kernels.Load(name)
		testkit.Must(t, err)
		node, err := binding.Bind(name, kerneltest.Kernels(src), name)
		testkit.Must(t, err)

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
	testkit.CheckGenerated(t, "cmd/viewer/list.txt", page.String())
}
