package watch

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// imageAccess is a call of read_image or write_image on a kernel's parameter.
type imageAccess struct {
	function, verb, suffix string // such as "read_imagef", "read" and "f"
	certain                bool   // no argument can switch the call off
	integerCoords          bool   // the coordinates are integers
	sampler                int    // the index of the kernel's sampler parameter, or one of the constants below
}

const (
	otherSampler      = -1 // there is no sampler, or it is not known to take normalised coordinates
	normalisedSampler = -2 // the source declares the sampler with normalised coordinates
)

var imageFunction = regexp.MustCompile(`^(read|write)_image(f|h|i|ui)$`)

// describeParameters returns a kernel's parameters, each image with its accesses.
func describeParameters(kernel *clc.Node) (all []parameter) {
	samplers := map[*clc.Node]int{}
	for i, decl := range kernel.Params() {
		samplers[decl] = i
	}
	for _, decl := range kernel.Params() {
		param := parameter{name: decl.Name, image: decl.Type.IsImage(), pointer: decl.Type.Kind == clc.Pointer}
		if param.image {
			walk := imageWalk{param: &param, image: decl, samplers: samplers, certain: true, calls: new(int)}
			walk.visit(kernel.Body())
		}
		all = append(all, param)
	}
	return all
}

// imageWalk follows one of a kernel's images through the body of one function, in the order of the text.
type imageWalk struct {
	param    *parameter        // collects the accesses
	image    *clc.Node         // the function's parameter that holds the image
	samplers map[*clc.Node]int // the value of imageAccess.sampler for each of the function's parameters
	certain  bool              // no branch so far depends on arguments alone
	calls    *int              // counts the calls that were followed from the kernel
}

func (w *imageWalk) visit(n *clc.Node) {
	switch {
	case n.Is(clc.IfStmt, clc.ConditionalOperator, clc.SwitchStmt):
		w.visitBranch(n)
	case n.Kind == clc.CallExpr:
		for i, argument := range n.Children {
			if argument.Bare().Decl == w.image {
				w.followCall(n, i)
			} else {
				w.visit(argument)
			}
		}
	case n.Decl == w.image:
		w.param.incomplete = true
	default:
		w.visitAll(n.Children)
	}
}

func (w *imageWalk) visitAll(nodes []*clc.Node) {
	for _, n := range nodes {
		w.visit(n)
	}
}

// visitBranch visits the branches that can run. Nothing is certain after a condition that depends only on arguments, as
// is usual for an optional image.
func (w *imageWalk) visitBranch(n *clc.Node) {
	condition := n.Children[0]
	branches := n.Children[1:]
	w.visit(condition)
	if !condition.Constant || n.Kind == clc.SwitchStmt {
		w.certain = w.certain && !dependsOnlyOnArguments(condition)
		w.visitAll(branches)
		return
	}

	if condition.Value == 0 {
		branches = branches[1:]
	} else {
		branches = branches[:1]
	}
	w.visitAll(branches)
	w.certain = w.certain && !slices.ContainsFunc(branches, mayReturn)
}

func mayReturn(statement *clc.Node) bool {
	for n := range statement.Walk() {
		if n.Kind == clc.ReturnStmt {
			return true
		}
	}
	return false
}

func dependsOnlyOnArguments(condition *clc.Node) bool {
	for n := range condition.Walk() {
		variable := n.Kind == clc.DeclRefExpr && !n.Constant && n.Decl != nil && n.Decl.Kind == clc.VarDecl
		if variable || n.Kind == clc.CallExpr && !isImageQuery(n) {
			return false
		}
	}
	return true
}

func isImageQuery(call *clc.Node) bool { return strings.HasPrefix(call.Name, "get_image_") }

// followCall handles a call that has the image as argument i.
func (w *imageWalk) followCall(call *clc.Node, i int) {
	const maxCalls = 10000
	*w.calls++
	parts := imageFunction.FindStringSubmatch(call.Name)
	switch {
	case *w.calls > maxCalls:
		w.param.incomplete = true
	case call.Decl != nil && i < len(call.Decl.Params()):
		w.enter(call, i)
	case parts != nil:
		suffix := strings.Replace(parts[2], "h", "f", 1) // Halves fit the same images as floats.
		a := imageAccess{function: call.Name, verb: parts[1], suffix: suffix, certain: w.certain, sampler: otherSampler}
		if len(call.Children) >= 3 && call.Children[1].Type.IsSampler() {
			a.sampler = w.classifySampler(call.Children[1])
			a.integerCoords = call.Children[2].Type.IsInteger() && !call.Children[2].Guessed
		}
		w.param.accesses = appendNew(w.param.accesses, a)
	case !isImageQuery(call):
		w.param.incomplete = true
	}
}

// enter follows the image into the function that gets it as argument i.
func (w *imageWalk) enter(call *clc.Node, i int) {
	params := call.Decl.Params()
	callee := *w
	callee.image = params[i]
	callee.samplers = map[*clc.Node]int{}
	for j, argument := range call.Children {
		if j < len(params) && argument.Type.IsSampler() {
			callee.samplers[params[j]] = w.classifySampler(argument)
		}
	}
	callee.visit(call.Decl.Body())
}

// classifySampler returns the value for imageAccess.sampler, given the sampler argument of a call.
func (w *imageWalk) classifySampler(argument *clc.Node) int {
	const normalisedBit = 1 // clang's value of CLK_NORMALIZED_COORDS_TRUE
	if argument.Constant && argument.Value&normalisedBit != 0 {
		return normalisedSampler
	}
	if sampler, ok := w.samplers[argument.Bare().Decl]; ok {
		return sampler
	}
	return otherSampler
}
