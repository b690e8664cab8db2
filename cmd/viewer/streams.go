package main

import (
	"strings"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/sys/files"
)

// takeStandardInput gives each - among the inputs the name by which standard input is read.
func (c *commands) takeStandardInput() error {
	names := []*string{&c.Diff.A, &c.Diff.B}
	lists := [][]string{c.View.Files}
	for _, flags := range []pipelineFlags{c.View.Pipeline, c.Render.Pipeline, c.Bench.Pipeline} {
		lists = append(lists, flags.Input, flags.Data)
	}
	for _, list := range lists {
		for i := range list {
			names = append(names, &list[i])
		}
	}

	used := false
	for _, name := range names {
		if *name == "-" {
			*name = files.StandardInput
			used = true
		}
	}
	if !used {
		return nil
	}
	return files.BufferStandardInput()
}

// standardOutputName turns - and ENDING:- into a name of standard output, and returns any other name as it is.
func standardOutputName(output string, inputs []string) (name string, isStream bool) {
	if output == "-" {
		return files.StandardOutput + endingAfter(inputs), true
	}
	if ending, ok := strings.CutSuffix(output, ":-"); ok && !strings.ContainsAny(ending, "./") {
		return files.StandardOutput + "." + ending, true
	}
	return output, false
}

// endingAfter is the format for a stream that names none: the first input's own, Matroska for a video, and otherwise PNG.
func endingAfter(inputs []string) string {
	if len(inputs) == 0 || files.IsSpecial(inputs[0]) { // a look at a pipe would use it up
		return ".png"
	}
	head, err := files.Head(inputs[0], files.HeadBytes)
	if err == nil && !imagefile.Sniff(head) {
		return ".mkv"
	}
	ending := imagefile.ExtensionOf(head)
	if _, err := imagefile.OutputFormat(ending); err != nil {
		return ".png"
	}
	return ending
}
