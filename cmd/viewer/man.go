package main

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// manFlag is --man, which prints the manual page and exits.
type manFlag bool

func (manFlag) BeforeReset(parser *kong.Kong) error {
	_, err := fmt.Fprint(parser.Stdout, manPage(parser.Model.Node))
	if err == nil {
		parser.Exit(0)
	}
	return err
}

var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`)

// manPage returns the manual page as roff. It is generated from the commands and flags, like --help.
func manPage(root *kong.Node) string {
	var page strings.Builder
	entry := func(macro string, lines ...string) {
		page.WriteString(macro + "\n")
		for _, line := range lines {
			page.WriteString(`\&` + roffEscapes.Replace(line) + "\n")
		}
	}
	flags := func(node *kong.Node) {
		for _, f := range node.Flags {
			if !f.Hidden {
				entry(".TP\n.B", f.String(), f.Help)
			}
		}
	}

	entry(`.TH VIEWER 1 "" "Kernelscope ` + release + `"` + "\n.nh\n.ad l")
	entry(".SH NAME\n" + `viewer \- run OpenCL kernels on GL textures and buffers`)
	entry(".SH SYNOPSIS\n.nf")
	for _, command := range root.Children {
		page.WriteString(roffEscapes.Replace("viewer "+command.Summary()) + "\n")
	}

	entry(".fi\n.SH DESCRIPTION", summary)
	flags(root)
	for _, command := range root.Children {
		entry(".SS viewer "+command.Name, command.Help)
		for _, arg := range command.Positional {
			entry(".TP\n.I", arg.Name, arg.Help)
		}
		flags(command)
	}

	entry(".SH EXAMPLES\n.nf", strings.Split(examples, "\n")...)
	entry(".fi\n.SH EXIT STATUS", "0 when done, 1 on failure and 2 for wrong usage.")
	entry(".SH SEE ALSO", "The manual starts at share/doc/kernelscope/README.md, under /usr or the prefix that holds bin/viewer.")
	return page.String()
}
