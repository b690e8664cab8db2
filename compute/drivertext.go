package compute

import (
	"fmt"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/perpixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/kernels"
)

// This file is the one place where a source becomes the text that the driver gets.

// buildKind tells a program's builds apart. The build for an opaque border is the plain build behind a prelude.
type buildKind int

const (
	plainBuild buildKind = iota
	loweredBuild
)

// loweredMacro is defined in a lowered build.
const loweredMacro = "KERNELSCOPE_LOWERED"

// DriverText is what the driver gets for one build of a program, apart from the prelude that depends on a launch.
type DriverText struct {
	Text string
	// Edited means that Text was written from the tree, so its columns are not the user's.
	Edited bool
	// Guards describes the guards in Text, and is nil if there are none.
	Guards *instrument.Table
	// NoGuardsReason says why a program that should have guards has none.
	NoGuardsReason string
}

// parsedSource is a source that clang has read.
type parsedSource struct {
	context *Context
	// whole is the source, with the generated kernel if it has a per-pixel function.
	whole   *source.Source
	kernels []signature.Kernel
	// tree is the tree of the source as the user wrote it, without a generated kernel.
	tree *clc.Tree
	// wholeTrees holds the trees of whole that have been needed so far.
	wholeTrees map[buildKind]*clc.Tree
	// guardsRefused is the driver's error for the guarded text, or nil.
	guardsRefused error
}

// translate reads a source's kernels. If it fails after clang has run, the translation has the tree.
func (c *Context) translate(src *source.Source) (*parsedSource, error) {
	t := &parsedSource{context: c, whole: src, wholeTrees: map[buildKind]*clc.Tree{}}
	var err error
	t.tree, err = c.parse(src, plainBuild)
	if err != nil {
		return t, err
	}

	t.kernels, err = signature.InTree(t.tree)
	if len(t.kernels) == 1 && t.kernels[0].Function != nil {
		f := t.kernels[0].Function
		t.whole = perpixel.WithKernel(src, f.Name, perpixel.KernelFor(f))
	} else {
		t.wholeTrees[plainBuild] = t.tree
	}
	return t, err
}

// wholeTree returns the tree of the whole program, as the preprocessor leaves it in the given build.
func (t *parsedSource) wholeTree(build buildKind) (tree *clc.Tree, err error) {
	if !strings.Contains(t.whole.Text, loweredMacro) {
		build = plainBuild
	}
	if t.wholeTrees[build] == nil {
		t.wholeTrees[build], err = t.context.parse(t.whole, build)
	}
	return t.wholeTrees[build], err
}

// driverText returns the text for one build. A source that needs no edit goes to the driver as it was written.
func (t *parsedSource) driverText(build buildKind) (DriverText, error) {
	if t.whole.Guards == source.NoGuards || t.whole.IsBuiltIn() {
		return t.unguardedText(build)
	}

	// Most programs use only images, and need no guards. That shows without a second parse for a generated kernel.
	refusal := t.guardsRefused
	guarded := DriverText{Edited: true}
	if refusal == nil && instrument.MayNeedGuards(t.tree) {
		guarded.Text, guarded.Guards, refusal = t.instrumented(build, instrument.Guard)
	}
	if guarded.Text != "" {
		return guarded, nil
	}
	text, err := t.unguardedText(build)
	if refusal != nil {
		text.NoGuardsReason = refusal.Error()
	}
	return text, err
}

// instrumented returns the text and the table of a build that package instrument has rewritten. The text may be empty.
func (t *parsedSource) instrumented(build buildKind, mode instrument.Mode) (string, *instrument.Table, error) {
	tree, err := t.wholeTree(build)
	if err != nil {
		return "", nil, err
	}
	return t.context.rewrite(tree, build, instrument.Options{Mode: mode, SkipRepeatable: t.whole.Guards == source.LightGuards})
}

// rewrite is instrumented for any tree. It completes the options with the build's edits and the device's needs.
func (c *Context) rewrite(tree *clc.Tree, build buildKind, options instrument.Options) (string, *instrument.Table, error) {
	options.Wrappers = treeEdits(tree, build)
	options.Atomics64 = c.Device.HasExtension("cl_khr_int64_base_atomics")
	options.ForPoCL = c.Device.IsPoCL() && c.Device.CPU
	text, table, err := instrument.Rewrite(tree, options)
	if text == "" {
		return "", nil, err
	}
	return preludeFor(tree) + text, table, nil
}

func (t *parsedSource) unguardedText(build buildKind) (DriverText, error) {
	if len(treeEdits(t.tree, build)) == 0 {
		return DriverText{Text: t.context.withDirectWrites(t.whole)}, nil
	}

	tree, err := t.wholeTree(build)
	if err != nil {
		return DriverText{}, err
	}
	rewriter := clc.Rewriter{Tree: tree, Wrappers: treeEdits(tree, build)}
	return DriverText{Text: preludeFor(tree) + rewriter.Program(), Edited: true}, nil
}

// withDirectWrites returns a source's text. On NVIDIA's driver, a built-in or a fused program gets a quicker write_imagef.
func (c *Context) withDirectWrites(src *source.Source) string {
	if c.triple() != nvidiaTriple || len(src.Files) == 0 || !src.Files[0].IsBuiltIn() {
		return src.Text
	}
	return kernels.DirectWrites + src.Text
}

// treeEdits returns the edits that a build makes to a program, as clc.Rewriter.Wrappers takes them.
func treeEdits(tree *clc.Tree, build buildKind) map[*clc.Node]func(string) string {
	edits := map[*clc.Node]func(string) string{}
	condition := tree.Source.PrintCondition
	// PoCL unrolls no loop unless it is asked to. A program that has hints of its own is left alone.
	addsHints := build == loweredBuild && !strings.Contains(tree.Text, "unroll")
	for _, decl := range tree.Decls {
		for n := range decl.Walk() {
			switch {
			case declaresReadWriteImage(n):
				edits[n] = func(text string) string { return bufferedDeclaration(n, text) }
			case condition != "" && n.Kind == clc.CallExpr && n.Name == "printf" && n.Decl == nil:
				edits[n] = func(text string) string { return fmt.Sprintf("(!(%s) ? 0 : %s)", condition, text) }
			case addsHints && isShortImageLoop(n):
				edits[n] = func(text string) string { return `_Pragma("unroll") ` + text }
			}
		}
	}
	return edits
}

// preludeFor returns the code that the edits of a program need before it.
func preludeFor(tree *clc.Tree) string {
	if hasNode(tree, declaresReadWriteImage) {
		return kernels.ImageCalls + kernels.ReadWrite
	}
	return ""
}

func hasNode(tree *clc.Tree, matches func(*clc.Node) bool) bool {
	for _, decl := range tree.Decls {
		for n := range decl.Walk() {
			if matches(n) {
				return true
			}
		}
	}
	return false
}

func declaresReadWriteImage(n *clc.Node) bool {
	return n.Is(clc.ParmVarDecl, clc.TypedefDecl) && signature.IsReadWriteImage(n.Type)
}

// bufferedDeclaration turns a read_write image into a buffer that the image functions accept. This is done on every device,
// because some devices lack such images, and the rest need a newer version of OpenCL C than the kernel may be written in.
func bufferedDeclaration(n *clc.Node, text string) string {
	declared := "global " + signature.BufferedImage + " *" + n.Name + strings.Repeat("\n", strings.Count(text, "\n"))
	if n.Kind == clc.TypedefDecl {
		return "typedef " + declared
	}
	return declared
}

// isShortImageLoop reports whether a node is a for loop that counts between near constants and reads an image.
func isShortImageLoop(loop *clc.Node) bool {
	const maxIterations = 5
	if loop.Kind != clc.ForStmt {
		return false
	}
	start := loop.Children[0]
	if start.Kind == clc.DeclStmt {
		start = start.Children[0]
	}
	test := loop.Children[1].Bare()
	if len(start.Children) == 0 || test.Op != "<" && test.Op != "<=" {
		return false
	}
	from := start.Children[len(start.Children)-1]
	to := test.Children[1]
	if !from.Constant || !to.Constant || to.Value < from.Value || to.Value >= from.Value+maxIterations {
		return false
	}

	for n := range loop.Walk() {
		if n.Kind == clc.CallExpr && strings.HasPrefix(n.Name, "read_image") {
			return true
		}
	}
	return false
}

// likelyText returns the text that the plain build will probably be, if that can be told without clang. The driver can then
// build it while clang runs.
func (c *Context) likelyText(src *source.Source) (text string, ok bool) {
	if !src.IsBuiltIn() {
		return c.withDirectWrites(src), src.Guards == source.NoGuards && src.PrintCondition == "" && strings.Contains(src.Text, "kernel void")
	}
	if kernel := kernels.RecordedKernel(src.Function); kernel != "" {
		return c.withDirectWrites(perpixel.WithKernel(src, src.Function, kernel)), true
	}
	return c.withDirectWrites(src), true
}
