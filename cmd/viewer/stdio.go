package main

import (
	"strings"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/sys/files"
)

// bufferStandardInput replaces each - among the input names by files.StandardInput. If there is any, it also reads
// standard input into a buffer.
func (c *commands) bufferStandardInput() error {
	names := []*string{&c.Diff.A, &c.Diff.B}
	lists := [][]string{c.View.Files}
	for _, flags := range []pipelineFlags{c.View.Pipeline, c.Render.Pipeline, c.Debug.Pipeline, c.Bench.Pipeline} {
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

// standardOutputName turns - and EXTENSION:- into files.StandardOutput with an extension. It returns any other name
// unchanged.
func standardOutputName(output string, inputs []string) (name string, isStream bool) {
	if output == "-" {
		return files.StandardOutput + defaultExtension(inputs), true
	}
	if extension, ok := strings.CutSuffix(output, ":-"); ok && !strings.ContainsAny(extension, "./") {
		return files.StandardOutput + "." + extension, true
	}
	return output, false
}

// defaultExtension chooses the format of an output stream that names none: the first input's format if that can be
// written, Matroska if the input is a video, and otherwise PNG.
func defaultExtension(inputs []string) string {
	if len(inputs) == 0 || files.IsSpecial(inputs[0]) { // reading a pipe's header would consume it
		return ".png"
	}
	head, err := files.Head(inputs[0], files.HeadBytes)
	if err == nil && !imagefile.Sniff(head) {
		return ".mkv"
	}
	extension := imagefile.ExtensionOf(head)
	if _, err := imagefile.OutputFormat(extension); err != nil {
		return ".png"
	}
	return extension
}
