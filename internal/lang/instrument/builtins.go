package instrument

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// This file guards the built-in functions that take pointers.

// vectorAccess matches the names of vload and vstore functions: the verb, the "a" of an aligned access, and the width.
var vectorAccess = regexp.MustCompile(`^v(load|store)(a?)(?:_half)?(\d*)(?:_rt[enpz])?$`)

// secondResults lists the functions that return a second result through their last argument.
var secondResults = []string{"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}

// harmlessCalls lists the functions that take a pointer, and read or write no data of the kernel's through it.
var harmlessCalls = []string{"printf", "prefetch", "wait_group_events", "__builtin_prefetch"}

func (w *rewriter) builtinCall(n *clc.Node) (string, bool) {
	if n.Name == "printf" && w.options.Mode.checks() {
		return block(fmt.Sprintf("_ks->report[%d] ? 0 : %s;", silenceAt, w.Inner(n))), true
	}
	at := slices.IndexFunc(n.Children, func(arg *clc.Node) bool { return arg.Type.Kind == clc.Pointer })
	if at < 0 || w.needsNoGuard(n) || slices.Contains(harmlessCalls, n.Name) || strings.HasPrefix(n.Name, "as_") {
		return "", false
	}
	pointer := n.Children[at]
	match := vectorAccess.FindStringSubmatch(n.Name)
	switch {
	case !pointer.Type.Elem.IsNumber() || slices.Contains(w.Tree.Unknown, n.Name):
	case match != nil:
		return w.vectorCall(n, pointer, match), true
	case strings.HasPrefix(n.Name, "atomic_") || strings.HasPrefix(n.Name, "atom_"):
		return w.atomicCall(n, pointer), true
	case slices.Contains(secondResults, n.Name):
		return w.secondResultCall(n, pointer), true
	case strings.HasPrefix(n.Name, "async_work_group_"):
		return w.asyncCopy(n), true
	}
	w.skip(n, "what "+n.Name+" does through a pointer")
	return w.markAllSet(n)
}

// pointerArguments is like arguments. It also puts the region of each pointer in a variable, named as the argument with an r after.
func (w *rewriter) pointerArguments(n *clc.Node) (statements string, args []string) {
	regions := make([]string, len(n.Children))
	for i, arg := range n.Children {
		if arg.Type.Kind == clc.Pointer {
			regions[i] = w.regionOf(arg)
		}
	}
	statements, args = w.arguments(n)
	for i, region := range regions {
		if region != "" {
			statements += fmt.Sprintf("_ks_region %sr = %s;", args[i], region)
		}
	}
	return statements, args
}

// through returns the access of count elements at an address, the statement that finds its region, and its test.
func (w *rewriter) through(n, pointer *clc.Node, kind accessKind, variable, address string, count int) (a access, resolve, test string) {
	element := pointer.Type.Elem
	a = access{
		node: n, kind: kind, space: element.Space, region: variable + "r", address: address, element: element, count: count,
		value: "_ks_v", valueType: n.Type,
	}
	test = w.boundsTest(n, kind, a.region, address, fmt.Sprint(count*element.Bytes))
	if w.options.Mode == Check && w.castsPointer {
		test += " && " + w.alignmentTest(n, a.region, address, element)
	}
	return a, resolveRegion(pointer, a.region, address), test
}

// vectorCall guards vload(offset, p) or vstore(value, offset, p).
func (w *rewriter) vectorCall(n, pointer *clc.Node, match []string) string {
	width, _ := strconv.Atoi(cmp.Or(match[3], "1"))
	stride := width
	if match[2] == "a" && width == 3 {
		stride = 4
	}
	setup, args := w.pointerArguments(n)
	last := len(args) - 1
	address := fmt.Sprintf("%s + %s * %d", args[last], args[last-1], stride)

	if match[1] == "store" {
		a, resolve, test := w.through(n, pointer, writes, args[last], address, width)
		a.value = args[0]
		a.valueType = n.Children[0].Type
		return block(setup, resolve, when(test, w.observe(a)+callText(n.Name, args...)+";"), "(void)0;")
	}

	// Kernels often load a whole vector at the end of a buffer and use only its start, so what is inside is still read.
	a, resolve, test := w.through(n, pointer, reads, args[last], address, width)
	element := pointer.Type.Elem
	storage := strings.Replace(element.Name, "half", "ushort", 1)
	part := fmt.Sprintf("%s _ks_part[%d] __attribute__((aligned(%d))) = {}; %s _ks_v = %s(0, (const %s *)_ks_part);",
		storage, stride, clc.Number(storage, width).Align, copyInside(pointer, "_ks_part", address, a.region), n.Name, element.Name)
	read := when(test, "_ks_v = "+callText(n.Name, args...)+";"+w.observe(a)) + " else { " + part + " }"
	return block(setup, resolve, defineZero(n.Type, "_ks_v", ""), read, "_ks_v;")
}

func (w *rewriter) atomicCall(n, pointer *clc.Node) string {
	setup, args := w.pointerArguments(n)
	a, resolve, test := w.through(n, pointer, atomic, args[0], args[0], 1)
	if strings.HasSuffix(n.Name, "_cmpxchg") {
		a.onlyIf = "_ks_v == " + args[1]
	}
	a.sets = strings.HasSuffix(n.Name, "_xchg")
	a.stored = atomicResult(n.Name, a.value, args[1:])
	return block(setup, resolve, defineZero(n.Type, "_ks_v", ""), when(test, "_ks_v = "+callText(n.Name, args...)+";"+w.observe(a)), "_ks_v;")
}

// atomicResults says what each atomic function stores, from the old value and the operands.
var atomicResults = map[string]string{
	"add": "OLD + FIRST", "sub": "OLD - FIRST", "inc": "OLD + 1", "dec": "OLD - 1",
	"and": "OLD & FIRST", "or": "OLD | FIRST", "xor": "OLD ^ FIRST",
	"min": "OLD < FIRST ? OLD : FIRST", "max": "OLD > FIRST ? OLD : FIRST",
	"xchg": "FIRST", "cmpxchg": "OLD == FIRST ? SECOND : OLD",
}

// atomicResult returns the expression for what an atomic function stores, or "" for a function that is not in atomicResults.
func atomicResult(function, old string, operands []string) string {
	_, operation, _ := strings.Cut(function, "_")
	operands = slices.Concat(operands, []string{"", ""})
	return strings.NewReplacer("OLD", old, "FIRST", operands[0], "SECOND", operands[1]).Replace(atomicResults[operation])
}

// secondResultCall lets a function such as sincos write to a variable, and then stores that variable.
func (w *rewriter) secondResultCall(n, pointer *clc.Node) string {
	setup, args := w.pointerArguments(n)
	target := args[len(args)-1]
	a, resolve, test := w.through(n, pointer, writes, target, target, 1)
	a.value = "_ks_second"
	a.valueType = pointer.Type.Elem
	args[len(args)-1] = "&_ks_second"
	return block(setup, resolve, defineZero(a.valueType, a.value, ""), define(n.Type, "_ks_v", callText(n.Name, args...)),
		when(test, w.observe(a)+"*"+target+" = _ks_second;"), "_ks_v;")
}

// asyncCopy guards async_work_group_copy(to, from, count, event) and its strided form. If either side is out of bounds, each
// work-item copies what is inside by itself, and the real copy gets a count of zero.
func (w *rewriter) asyncCopy(n *clc.Node) string {
	setup, args := w.pointerArguments(n)
	count := args[2]
	var tests, observed []string
	var addresses [2]string
	for side, kind := range []accessKind{writes, reads} {
		pointer := n.Children[side]
		element := pointer.Type.Elem
		stride := "1"
		if len(args) == 5 && element.Space == clc.Global {
			stride = args[3]
		}
		region := args[side] + "r"
		addresses[side] = fmt.Sprintf("%s + _ks_k * %s", args[side], stride)
		span := fmt.Sprintf("_ks_span((%s - 1) * %s + 1, %d)", count, stride, element.Bytes)
		setup += resolveRegion(pointer, region, args[side])
		tests = append(tests, w.boundsTest(n, kind, region, args[side], span))
		observed = append(observed, w.observe(access{
			node: n, kind: kind, space: element.Space, region: region, address: addresses[side], element: element, count: 1,
			value: "_ks_v", valueType: element,
		}))
	}

	element := n.Children[0].Type.Elem
	fits := func(side int) string {
		return fmt.Sprintf("_ks_fits(%sr, (ulong)(%s), %d)", args[side], addresses[side], element.Bytes)
	}
	partial := fmt.Sprintf("for (size_t _ks_k = 0; _ks_k < %s && _ks_k < %sr.size + %sr.size; _ks_k++) if (%s) *(%s) = %s ? *(%s) : (%s)(0); %[1]s = 0;",
		count, args[0], args[1], fits(0), addresses[0], fits(1), addresses[1], element.Name)
	text := fmt.Sprintf("if (%s > 0 && !(%s & %s)) { %s }", count, tests[0], tests[1], partial)
	if w.options.Mode.checks() {
		text += fmt.Sprintf("for (size_t _ks_k = _ks_local_index(); _ks_k < %s; _ks_k += _ks_group_size()) { %s %s %s }",
			count, define(element, "_ks_v", "*("+addresses[1]+")"), observed[1], observed[0])
	}
	return block(setup, text, callText(n.Name, args...)+";")
}
