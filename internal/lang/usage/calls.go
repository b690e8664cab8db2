package usage

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

var idKinds = map[string]symbolKind{"get_global_id": globalID, "get_local_id": localID, "get_group_id": groupID}

// vectorTransfer matches vload4, vstorea_half3_rte and the like.
var vectorTransfer = regexp.MustCompile(`^v(load|store)(a?)(?:_half)?(\d*)(?:_rt.)?$`)

func (r *symbolicRun) evaluateCall(n *clc.Node) symbolicValue {
	args := r.evaluateAll(n.Children)
	switch {
	case n.Decl != nil:
		return r.followHelper(n.Decl, args)
	case len(args) == 0:
		return r.unknownValue(0)
	case n.Children[0].Type.IsImage():
		return r.callImageFunction(n, args)
	case strings.HasPrefix(n.Name, "get_"):
		return number(r.callWorkItemFunction(n.Name, r.part(args[0], 0)))
	}
	if match := vectorTransfer.FindStringSubmatch(n.Name); match != nil && len(args) >= 2 && n.Children[len(args)-1].Type.Kind == clc.Pointer {
		return r.transferVector(n, match, args)
	}
	if result, ok := r.callArithmetic(n, args); ok {
		return result
	}
	return r.callOther(n, args)
}

func (r *symbolicRun) followHelper(function *clc.Node, args []symbolicValue) symbolicValue {
	if r.calling[function] || r.helperNodes > maxHelperNodes || len(args) != len(function.Params()) {
		return r.unfollowed(args)
	}

	outerFlow := r.flow
	outerJumps := r.jumps
	outerResult := r.result
	r.calling[function] = true
	r.result = symbolicValue{}
	for i, param := range function.Params() {
		delete(r.assigned, param)
		r.assign(param, args[i])
	}
	r.execute(function.Body())

	result := r.result
	delete(r.calling, function)
	r.flow = outerFlow
	r.jumps = outerJumps
	r.result = outerResult
	if result.parts == nil {
		return r.unknownValue(0)
	}
	return result
}

func (r *symbolicRun) callWorkItemFunction(name string, dimension polynomial) polynomial {
	d, isConstant := dimension.constant()
	k, isID := idKinds[name]
	switch {
	case isID && isConstant && d >= 0 && d <= 2:
		return r.id(k, int(d))
	case isID:
		return r.unknown(fromX | fromY)
	case isConstant:
		return r.sharedSymbol(symbol{kind: size, name: fmt.Sprintf("%s(%g)", name, d)})
	}
	return r.unknown(0)
}

func (r *symbolicRun) callImageFunction(n *clc.Node, args []symbolicValue) symbolicValue {
	image := args[0].target
	if image == nil {
		return r.unknownValue(fromMemory)
	}
	side := func(name string) polynomial {
		return r.sharedSymbol(symbol{kind: size, name: fmt.Sprintf("get_image_%s(%s)", name, image.decl.Name)})
	}

	verb, suffix, _ := strings.Cut(n.Name, "_image")
	if verb == "read" || verb == "write" {
		isFloat := suffix == "f" || suffix == "h"
		image.floats = image.floats || isFloat
		image.integers = image.integers || !isFloat
	}
	switch {
	case verb == "read" && len(args) == 3:
		r.noteSampling(args[1], args[2])
	case verb == "write":
		r.noteStored(image)
	case suffix == "_width", suffix == "_height":
		return number(side(suffix[1:]))
	case suffix == "_dim":
		return symbolicValue{parts: []polynomial{side("width"), side("height")}}
	case suffix == "_channel_data_type":
		image.askedForType = true
		r.asksChannelTypes = true
	}
	return r.unknownValue(fromMemory)
}

// transferVector follows vload and vstore. match is that of vectorTransfer.
func (r *symbolicRun) transferVector(n *clc.Node, match []string, args []symbolicValue) symbolicValue {
	last := len(args) - 1
	t := n.Children[last].Type.Elem
	count, _ := strconv.Atoi(match[3])
	count = max(count, 1)
	stride := count
	if match[2] == "a" && count == 3 {
		stride = 4
	}

	address := r.advance(args[last], r.part(args[last-1], 0).scaled(float64(stride)), t)
	if match[1] == "load" {
		r.noteRead(address, elementOf(t), count)
	} else {
		r.noteWrite(address, elementOf(t), count)
	}
	return r.unknownValue(fromMemory)
}

// callArithmetic follows the built-in functions that indices and tests are made with.
func (r *symbolicRun) callArithmetic(n *clc.Node, args []symbolicValue) (result symbolicValue, ok bool) {
	name := fmt.Sprint(n.Name, "/", len(args))
	switch {
	case strings.HasPrefix(name, "convert_"):
		return r.convert(args[0], n.Children[0].Type, n.Type), true
	case name == "mul24/2":
		return r.combine(args[0], args[1], r.multiply), true
	case name == "mad24/3", name == "mad/3", name == "fma/3":
		return r.combine(r.combine(args[0], args[1], r.multiply), args[2], r.add), true
	case name == "min/2":
		return r.combine(args[0], args[1], r.minimum), true
	case name == "max/2":
		return r.combine(args[0], args[1], r.maximum), true
	case name == "clamp/3":
		return r.combine(r.combine(args[0], args[1], r.maximum), args[2], r.minimum), true
	case name == "select/3":
		return r.merge(args[0], args[1]), true
	case name == "all/1", name == "any/1":
		result = r.unknownTruth(args[0].origin())
		result.testsPlace = args[0].testsPlace
		if n.Name == "all" {
			result.whenTrue = args[0].whenTrue
		} else {
			result.whenFalse = args[0].whenFalse
		}
		return result, true
	}
	return symbolicValue{}, false
}

// callOther follows any other built-in function. It takes a pointer to be written, unless the function cannot write it.
func (r *symbolicRun) callOther(n *clc.Node, args []symbolicValue) symbolicValue {
	var o varyingSources
	for i, arg := range args {
		o |= arg.origin()
		t := n.Children[i].Type
		switch {
		case t.Kind != clc.Pointer:
		case t.Elem.Const && !n.Guessed:
			r.noteRead(arg, elementOf(t.Elem), 1)
			o |= fromMemory
		default: // The function may read as well as write, as an atomic does.
			r.noteRead(arg, elementOf(t.Elem), 1)
			r.noteWrite(arg, elementOf(t.Elem), 1)
			o |= fromMemory
		}
	}
	return r.unknownValue(o)
}
