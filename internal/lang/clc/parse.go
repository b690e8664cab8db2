package clc

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/kernelscope/internal/lang/source"
)

// Parse preprocesses and parses a program in OpenCL C. A mistake in the program is no error: it sets Tree.Failed.
// Parse is safe on any goroutine.
func Parse(src *source.Source, device Device) (*Tree, error) {
	tree, err := parse(src, device)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", src.Name(), err)
	}
	startSparesSoon(device)
	return tree, nil
}

func parse(src *source.Source, device Device) (*Tree, error) {
	// The second clang starts while the first one works.
	parser, err := takeClang(device.parseArgs())
	if err != nil {
		return nil, err
	}
	preprocessed, err := preprocess(src, device)
	if err != nil {
		parser.discard()
		return nil, err
	}

	tree, err := preprocessed.parsedBy(parser, device)
	if err != nil || !tree.Failed {
		return tree, err
	}

	// Clang drops a statement that calls a function it does not know. Declare such functions, and parse again.
	preprocessed.Unknown = unknownFunctions(tree)
	if preprocessed.Unknown == nil {
		return tree, nil
	}
	parser, err = takeClang(device.parseArgs())
	if err != nil {
		return nil, err
	}
	return preprocessed.parsedBy(parser, device)
}

// startOfProgram separates the program from OpenCL C's header in the preprocessor's output.
const startOfProgram = "kernelscope_start_of_program"

// preprocess returns a tree that has its text and no nodes yet.
func preprocess(src *source.Source, device Device) (Tree, error) {
	clang, err := takeClang(device.preprocessArgs())
	if err != nil {
		return Tree{}, err
	}
	var output strings.Builder
	log, failed, err := clang.run(device.directives()+startOfProgram+"\n"+markBranches(src.Text), func(r io.Reader) error {
		_, err := io.Copy(&output, r)
		return err
	})
	if err != nil {
		return Tree{}, err
	}
	_, text, found := strings.Cut(output.String(), startOfProgram)
	if !found {
		return Tree{}, fmt.Errorf("%s cannot preprocess OpenCL C:\n%.500s", clang.cmd.Path, log)
	}

	tree := Tree{Source: src, Text: text, Log: log, Failed: failed, device: device}
	tree.indexText()
	tree.noteReachedLines()
	return tree, nil
}

// parsedBy returns a copy of a preprocessed tree, with its nodes.
func (t Tree) parsedBy(clang *clangProcess, device Device) (*Tree, error) {
	prelude := t.prelude()
	var unit jsonNode
	log, failed, err := clang.run(prelude+t.Text, func(r io.Reader) error {
		return json.UnmarshalRead(r, &unit, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	})
	if err != nil {
		return nil, err
	}
	t.Log += log
	t.Failed = t.Failed || failed
	newBuilder(&t, len(prelude), device.pointerBytes()).build(&unit)
	return &t, nil
}

var (
	reinterpretation = regexp.MustCompile(`\bas_(\w+)`)
	undeclared       = regexp.MustCompile(`error: (?:use of undeclared identifier|implicit declaration of function) '(\w+)'`)
)

// prelude returns the declarations that come before the text when it is parsed. The header's as_float and the like are
// macros, and clang does not say where a macro's arguments end, so the prelude declares them as functions.
func (t *Tree) prelude() string {
	var text strings.Builder
	text.WriteString("#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable\n")
	text.WriteString("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n")
	text.WriteString("#undef NAN\n#define NAN __builtin_nanf(\"\")\n")
	declared := map[string]bool{}
	for _, match := range reinterpretation.FindAllStringSubmatch(t.code, -1) {
		if _, known := slices.BinarySearch(driverMacros, match[0]); known && !declared[match[0]] {
			declared[match[0]] = true
			fmt.Fprintf(&text, "#undef %s\n%s %[1]s(...) __attribute__((overloadable));\n", match[0], match[1])
		}
	}
	for _, name := range t.Unknown {
		fmt.Fprintf(&text, "int %s(...) __attribute__((overloadable));\n", name)
	}
	if strings.Contains(t.code, "read_write") { // These images are emulated in buffers, and can be read through a sampler too.
		text.WriteString(imageReads())
		text.WriteString("__attribute__((overloadable)) void atomic_work_item_fence(uint, int, int);\n")
	}
	return text.String()
}

// imageReads declares the functions that read images, with a sampler for read_write images too. It declares them for
// all images, because one declaration of a name hides all of clang's own.
func imageReads() string {
	images := []struct{ name, width string }{{"1d", ""}, {"1d_buffer", ""}, {"1d_array", "2"}, {"2d", "2"}, {"2d_array", "4"}, {"3d", "4"}}
	var text strings.Builder
	for _, read := range []string{"float4 read_imagef", "int4 read_imagei", "uint4 read_imageui"} {
		for _, access := range []string{"read_only", "read_write"} {
			for _, image := range images {
				for _, rest := range []string{"int", "sampler_t, int", "sampler_t, float"} {
					fmt.Fprintf(&text, "__attribute__((overloadable)) %s(%s image%s_t, %s%s);\n", read, access, image.name, rest, image.width)
				}
			}
		}
	}
	return text.String()
}

// unknownFunctions returns the undeclared names in a tree's log that the text calls.
func unknownFunctions(t *Tree) (names []string) {
	for _, match := range undeclared.FindAllStringSubmatch(t.Log, -1) {
		name := match[1]
		called := strings.Contains(t.code, name+"(") || strings.Contains(t.code, name+" (")
		if called && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
