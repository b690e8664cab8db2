package main

import (
	"errors"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/app/debugadapter"
	"example.com/kernelscope/app/debugsession"
	"example.com/kernelscope/app/workspace"
)

// validateForEditor refuses the flags that make no sense with --dap.
func (c *debugCommand) validateForEditor() error {
	switch {
	case c.JSON:
		return errors.New("--dap and --json would share standard output; give one")
	case len(c.Watch) > 0:
		return errors.New("--watch is for the printed steps; with --dap, add a watch in the editor")
	case slices.Contains(c.Pipeline.Input, "-") || slices.Contains(c.Pipeline.Data, "-"):
		return errors.New("--dap and the input - would share standard input; give the input as a file")
	}
	return nil
}

// serveEditor is viewer debug --dap.
func serveEditor(s *session) error {
	var server *debugadapter.Server
	server = debugadapter.NewServer(s.out, func(program string, args []string) (debugsession.Options, error) {
		command, err := parseLaunch(slices.Concat(os.Args[1:], args), program)
		if err != nil {
			return debugsession.Options{}, err
		}
		options, err := command.options(s)
		options.OnTimeout = func(err error) {
			server.Abort(err)
			s.abort(err)
		}
		return options, err
	})

	// A kernel's printf goes to descriptor 1, which is no longer the real standard output.
	printed, printing, err := os.Pipe()
	if err != nil {
		return err
	}
	defer printing.Close()
	if err := unix.Dup2(int(printing.Fd()), unix.Stdout); err != nil {
		return err
	}
	go server.ForwardPrintf(printed)
	return server.Serve(s.ctx, os.Stdin)
}

// parseLaunch reads a command line of viewer debug, and adds the program of an editor's launch request. That is a pipeline
// file, or a kernel that becomes the last node unless the command line names it already.
func parseLaunch(args []string, program string) (*debugCommand, error) {
	all := new(commands)
	parser := newParser(all)
	onlyPrints := false
	parser.Stdout = io.Discard
	parser.Exit = func(int) { onlyPrints = true }
	_, err := parser.Parse(joinDashedValues(parser.Model.Node, args))
	if onlyPrints {
		return nil, errors.New("a launch cannot have a flag such as --help, which only prints")
	} else if err != nil {
		return nil, err
	}

	c := &all.Debug
	isProgram := func(ref string) bool { return workspace.AbsoluteRef(ref) == workspace.AbsoluteRef(program) }
	switch {
	case workspace.IsPipelineFile(program):
		c.File = program
	case program != "" && !slices.ContainsFunc(c.Pipeline.Kernel, isProgram):
		c.Pipeline.Kernel = append(c.Pipeline.Kernel, program)
	}
	return c, nil
}
