package instrument

import (
	"cmp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// This file makes the checks and the debugger treat a translated shader as its GLSL.

// glslCures replaces the cures that name what only OpenCL C has.
var glslCures = map[*rule]string{
	nanStored:            "the shader was given this NaN, or has made it from its bits; look at its inputs, or test with isnan",
	nanReachesOutput:     "keep the operands in range, for example with max before pow, sqrt and log, or with a test before a division or normalize",
	conversionOutOfRange: "clamp the value first",
	unsetPrivate:         "set every element before it is read",
	unsetLocal:           "shared memory starts with leftovers, so have the invocations set it, and then wait at a barrier",
	wrongSampler:         "coordinates must be finite",
}

// moveToUsersLine moves a hit in a generated function to the user's line that has called the function. It also drops the calls
// that the user has not written.
func (h *Hit) moveToUsersLine() {
	isUsers := func(call Call) bool { return !source.IsBuiltInPath(call.Position.Path) }
	first := slices.IndexFunc(h.Calls, isUsers)
	if source.IsBuiltInPath(h.Site.Position.Path) && first >= 0 {
		h.Site.Position = h.Calls[first].Position
		h.within = glslFunction(h.Calls[first].Callee)
		h.Calls = h.Calls[first+1:]
	}
	h.Calls = slices.DeleteFunc(h.Calls, func(call Call) bool { return !isUsers(call) })
}

// glslFunctions holds the built-in functions that GLSL calls by other names.
var glslFunctions = map[string]string{
	"fabs": "abs", "fmin": "min", "fmax": "max", "rsqrt": "inversesqrt", "powr": "pow", "atan2": "atan", "read_imagef": "texture",
}

// glslFunction returns the name in GLSL of a function that a translation calls, as normalize for glsl_normalize_f3.
func glslFunction(name string) string {
	if helper, isHelper := strings.CutPrefix(name, clc.HelperPrefix); isHelper {
		name, _, _ = strings.Cut(helper, "_")
	}
	name = strings.TrimPrefix(name, "native_")
	return cmp.Or(glslFunctions[name], name)
}

// muteNeighbourRuns hides the runs that a shader with derivatives makes for the other pixels of its quad. They are the kernel's
// calls with the quad, apart from the last.
func (w *rewriter) muteNeighbourRuns() {
	isQuad := func(arg *clc.Node) bool { return arg.Type.Kind == clc.Pointer && arg.Type.Elem.Name == clc.QuadType }
	for _, f := range w.Tree.Functions() {
		var runs []*clc.Node
		for n := range f.Walk() {
			if f.Kernel && n.Kind == clc.CallExpr && slices.ContainsFunc(n.Children, isQuad) {
				runs = append(runs, n)
			}
		}
		for _, run := range runs[:max(len(runs)-1, 0)] {
			w.wrap(run, w.muted)
		}
	}
}

// muted returns a call as a statement in which nothing is found, recorded, probed or counted.
func (w *rewriter) muted(call string) string {
	if w.options.Mode.checks() {
		return block("_ks->muted = true;", call+";", "_ks->muted = false;", "(void)0;")
	}
	return block("bool _ks_live = _ks->debug.live; _ks->debug.live = false;", call+";", "_ks->debug.live = _ks_live && !_ks->debug.cut;", "(void)0;")
}

// onlyPreparesTemporary reports whether a statement declares a hidden variable at the top of its function, and calls nothing.
// Such a statement is no step.
func (w *rewriter) onlyPreparesTemporary(statement *clc.Node) bool {
	if statement.Kind != clc.DeclStmt || !w.Tree.IsHidden(statement.Children[0]) {
		return false
	}
	for n := range statement.Walk() {
		if n.Kind == clc.CallExpr {
			return false
		}
	}
	_, line := w.Tree.LineAt(statement.Begin)
	_, firstLine := w.Tree.LineAt(statement.Function().Body().Begin)
	return line == firstLine
}
