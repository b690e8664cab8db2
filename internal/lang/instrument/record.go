package instrument

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/expression"
)

// recording makes one work-item write down its steps, and every value that it stores. Package replay works out the state of its
// variables from that. recordformat.go describes the record.
var recording = check{
	prepare:  prepareRecording,
	replace:  replaceForRecording,
	access:   recordAccess,
	prologue: recordEntry,
	epilogue: func(w *rewriter, function *clc.Node) string { return " " + w.stepAt(function.Body()) + "; " },
	runtime: fmt.Sprintf("#define _KS_RECORD_WORDS %du\n#define _KS_MAX_HEAD_STEPS %du\n#define _KS_MAX_ENTRY_BYTES %du\n",
		RecordWords, MaxHeadSteps, MaxEntryBytes) + recordRuntime,
}

func prepareRecording(w *rewriter) {
	d := &w.debug
	d.info.Events = []RecordEvent{{Kind: FaultEvent, Step: None}, {Kind: LocalEvent, Step: None, Space: clc.Local}}
	d.markStep = func(index int) string {
		step := d.info.Steps[index]
		if w.table.FromShader && d.info.Functions[step.Function].Generated && step.Kind != EntryStep {
			return "(void)0"
		}
		return fmt.Sprintf("_KS_STEP(%d)", step.Event)
	}
	d.markRound = func(loop int, counter string) string {
		return emit(w.addEvent(RecordEvent{Kind: RoundEvent, Step: None, Index: loop}), counter+"++", "0", "")
	}
	w.searches = w.searches || w.hasLocalMemory() // The list of regions then tells a barrier in any function what to record.

	for n := range w.debuggedCode() {
		w.recordValuesOf(n)
	}
	w.findSteps()
	w.describeSteps()
}

func (w *rewriter) hasLocalMemory() bool {
	for n := range w.debug.kernel.Walk() {
		if n.Kind == clc.VarDecl && n.Type.Space == clc.Local || n.Kind == clc.ParmVarDecl && n.Type.Kind == clc.Pointer && n.Type.Elem.Space == clc.Local {
			return true
		}
	}
	return false
}

// describeSteps gives each step its event and its scope.
func (w *rewriter) describeSteps() {
	d := &w.debug
	for i := range d.info.Steps {
		d.info.Steps[i].Event = w.addEvent(RecordEvent{Kind: StepEvent, Step: i})
	}
	for _, f := range w.debuggedFunctions() {
		for n := range f.Walk() {
			step, found := d.steps[n]
			if !found {
				continue
			}
			visible := n.VariablesBefore()
			if n == f.Body() {
				visible = n.VariablesAfter()
			} else if n == f {
				visible = f.Body().VariablesBefore()
			}
			for _, decl := range slices.DeleteFunc(visible, func(decl *clc.Node) bool { return !isRecorded(decl) }) {
				d.info.Steps[step].Scope = append(d.info.Steps[step].Scope, w.variableOf(decl))
			}
		}
	}
}

// isRecorded reports whether a declaration is of a variable that holds data which may change.
func isRecorded(decl *clc.Node) bool {
	return decl.Is(clc.VarDecl, clc.ParmVarDecl) && decl.Name != "" && decl.Type.Bytes > 0 && decl.Type.Space != clc.Constant
}

// isNeverShown reports whether a variable is hidden, and no pointer can lead to it. The record leaves such a variable out.
func (w *rewriter) isNeverShown(decl *clc.Node) bool {
	return w.Tree.IsHidden(decl) && decl.Type.IsNumber() && !w.addressTaken[decl]
}

// variableOf returns the object that holds a variable. For a kernel's pointer it also describes the buffer.
func (w *rewriter) variableOf(decl *clc.Node) int {
	d := &w.debug
	if object, known := d.storage[decl]; known {
		return object
	}

	object := w.objectOf(decl)
	if w.table.Objects[object].Param >= 0 {
		elements := &DataType{Kind: clc.Array, Elem: dataType(decl.Type.Elem)}
		d.info.Variables[object] = Variable{Name: w.Tree.UsersName(decl), Type: elements, Space: decl.Type.Elem.Space}
		w.table.Objects = append(w.table.Objects, Object{Name: w.Tree.UsersName(decl), Param: -1})
		object = len(w.table.Objects) - 1
	}

	v := Variable{Name: w.Tree.UsersName(decl), Type: dataType(decl.Type), Space: decl.Type.Space}
	v.Addressable = w.addressTaken[decl] || decl.Type.Kind == clc.Array || decl.Type.Kind == clc.Struct
	v.Hidden = w.Tree.IsHidden(decl)
	v.IsReference = w.Tree.IsReference(decl)
	if w.keepsRegion(decl) {
		v.Type = trackedPointerType(decl.Type)
	}
	d.info.Variables[object] = v
	d.storage[decl] = object
	return object
}

func (w *rewriter) addEvent(e RecordEvent) int {
	w.debug.info.Events = append(w.debug.info.Events, e)
	return len(w.debug.info.Events) - 1
}

// emit returns the statement that adds an entry to the record. variable holds its data, and may be empty.
func emit(event int, a, b, variable string) string {
	if variable == "" {
		return fmt.Sprintf("_KS_EMIT(%d, %s, %s, 0, 0);", event, a, b)
	}
	return fmt.Sprintf("_KS_EMIT(%d, %s, %s, &%s, sizeof %[4]s);", event, a, b, variable)
}

// emitValue is like emit for any expression. It records a copy, so that the compiler can keep the original in registers.
func emitValue(event int, a, b string, t *clc.Type, value string) string {
	if !t.IsNumber() {
		return emit(event, a, b, value)
	}
	return "{ " + define(t, "_ks_copy", value) + emit(event, a, b, "_ks_copy") + " }"
}

// emitPointer is like emit for a pointer with its region.
func emitPointer(event int, a, b, region, pointer string) string {
	return emitValue(event, a, b, clc.Number("ulong", 1), fmt.Sprintf("_ks_pointer(%s, (ulong)%s)", region, pointer))
}

// recordVariable returns the statement that records a variable as a whole, in the step around a node.
func (w *rewriter) recordVariable(decl, at *clc.Node, hasValue bool) string {
	if !isRecorded(decl) || decl.Type.Space == clc.Local || w.isNeverShown(decl) {
		return ""
	}
	object := w.variableOf(decl)
	v := w.debug.info.Variables[object]
	event := w.addEvent(RecordEvent{Kind: DeclareEvent, Step: w.stepAround(at), Type: v.Type, Bytes: v.Type.Bytes, Space: clc.Private, Object: object})
	address := "0"
	if v.Addressable {
		address = "(ulong)&" + decl.Name
	}

	switch {
	case !hasValue:
		return emit(event, fmt.Sprint(object), address, "")
	case w.keepsRegion(decl):
		return emitPointer(event, fmt.Sprint(object), address, regionVariable(decl), decl.Name)
	}
	return emitValue(event, fmt.Sprint(object), address, decl.Type, decl.Name)
}

func recordEntry(w *rewriter, function *clc.Node) string {
	text := " " + w.stepAt(function) + "; "
	for _, param := range function.Params() {
		text += w.recordVariable(param, function, true)
	}
	return text
}

// recordValuesOf records the values that a statement sets without an assignment.
func (w *rewriter) recordValuesOf(n *clc.Node) {
	switch {
	case n.Kind == clc.DeclStmt:
		w.wrap(n, func(text string) string {
			for _, decl := range n.Children {
				text += w.recordVariable(decl, n, len(decl.Children) > 0)
			}
			return text
		})
	case n.Kind == clc.AsmStmt:
		w.wrap(n, func(text string) string {
			for _, operand := range n.Children {
				if decl := rootVariable(operand); decl != nil {
					text += w.recordVariable(decl, n, true)
				}
			}
			return text
		})
	case n.Kind == clc.ReturnStmt && len(n.Children) > 0 && !w.Tree.IsGenerated(n.Function()):
		value := n.Children[0]
		if t := value.Type; (t.IsNumber() || t.Kind == clc.Struct) && !value.Guessed {
			w.wrap(value, func(text string) string {
				event := w.addEvent(RecordEvent{Kind: ReturnEvent, Step: w.stepAround(n), Type: dataType(t)})
				return block(define(t, "_ks_returned", text), emitValue(event, "0", "0", t, "_ks_returned"), "_ks_returned;")
			})
		}
	}
}

// recordAccess records every write, the reads of memory that the work-item does not have to itself, and the reads of variables
// that are declared without a value.
func recordAccess(w *rewriter, a *access) string {
	isNamed := a.variable != nil && a.variable.Type.Space != clc.Local
	if isNamed && w.isNeverShown(a.variable) {
		return ""
	}
	mayBeUnset := isNamed && a.variable.Kind == clc.VarDecl && len(a.variable.Children) == 0 && a.element.IsNumber() && a.space == clc.Private
	if a.kind == reads && (isNamed || a.space == clc.Private) && !mayBeUnset {
		return ""
	}
	event := RecordEvent{Kind: WriteEvent, Step: w.stepAround(a.node), Type: dataType(a.valueType), Bytes: a.count * a.element.Bytes, Space: a.space}
	if a.kind == reads {
		event.Kind = ReadEvent
	}
	object := a.region + ".object"
	offset := fmt.Sprintf("(ulong)(%s) - %s.base", a.address, a.region)
	if isNamed {
		event.Object = w.variableOf(a.variable)
		object = fmt.Sprint(event.Object)
		offset = fmt.Sprintf("(ulong)(%s) - (ulong)&%s", a.address, a.variable.Name)
	}

	isComputedLane := a.lanes != nil && len(a.lanes) == 0
	event.Updates = a.kind == atomic && !a.sets
	switch {
	case a.stored != "":
		return emitValue(w.addEvent(event), object, offset, a.valueType, a.stored)
	case a.kind == writes && strings.Contains(a.node.Name, "_half") && a.node.Kind == clc.CallExpr:
		event.Type = dataType(clc.Number("half", a.count))
		return "{ " + roundedToHalves(a, "_ks_halves") + emit(w.addEvent(event), object, offset, "_ks_halves") + " }"
	case a.kind == atomic, a.valueType.Scalar().Name != a.element.Scalar().Name, isComputedLane && a.kind == reads:
		return emit(w.addEvent(event), object, offset, "") // The value is not what the memory holds.
	case isNamed && w.keepsRegion(a.variable):
		event.Type = trackedPointerType(a.variable.Type)
		event.Bytes = event.Type.Bytes
		return emitPointer(w.addEvent(event), object, offset, regionVariable(a.variable), a.value)
	case isComputedLane:
		event.Type = dataType(a.element)
		whole := define(a.element, "_ks_whole", "*"+a.address) + "_ks_whole" + a.swizzle + " = " + a.value + ";"
		return "{ " + whole + emit(w.addEvent(event), object, offset, "_ks_whole") + " }"
	case a.lanes != nil:
		event.Type = dataType(a.element)
		event.Lanes = a.lanes
	}
	return emitValue(w.addEvent(event), object, offset, a.valueType, a.value)
}

// roundedToHalves returns the statements that repeat a call such as vstore_half4 on a new array, which then holds what was stored.
func roundedToHalves(a *access, name string) string {
	bits := clc.Number("ushort", a.count)
	return fmt.Sprintf("ushort %s[%d] __attribute__((aligned(%d))); %s(%s, 0, (half *)%[1]s);", name, bits.Bytes/2, bits.Align, a.node.Name, a.value)
}

// recordImageCall returns the statement that records the position of an imageCall, and the colour that it writes.
func (w *rewriter) recordImageCall(n *clc.Node, call imageCall) string {
	event := RecordEvent{Kind: ImageRead, Step: w.stepAround(n)}
	if n.Type.Name != "void" {
		flags := fmt.Sprint(uint64(NoSampler), "ul")
		if call.sampler != "" {
			flags = call.sampler
		}
		return "{ struct { float4 at; int4 size; } _ks_access = {_ks_at, _ks_size};" + emit(w.addEvent(event), "_ks_r.object", flags, "_ks_access") + " }"
	}

	colour := n.Children[len(n.Children)-1].Type
	event.Kind = ImageWrite
	event.Type = dataType(colour)
	access := fmt.Sprintf("struct { float4 at; int4 size; %s colour; } _ks_access = {_ks_at, _ks_size, %s};", colour.Name, call.args[len(call.args)-1])
	return "{ " + access + emit(w.addEvent(event), "_ks_r.object", "0", "_ks_access") + " }"
}

func replaceForRecording(w *rewriter, n *clc.Node) (string, bool) {
	if index, value, isMarker := expression.Marker(w.Tree, n); isMarker {
		return w.recordWatch(n, index, value), true
	}
	waits := n.Kind == clc.CallExpr && n.Decl == nil && slices.Contains([]string{"barrier", "work_group_barrier", "wait_group_events"}, n.Name)
	if !waits || !w.hasLocalMemory() {
		return "", false
	}
	// A second barrier keeps the other work-items from changing local memory while it is recorded.
	return block(w.Inner(n) + "; _KS_JOIN _ks_record_local_memory(_ks); _KS_JOIN barrier(CLK_LOCAL_MEM_FENCE);"), true
}

// recordWatch replaces a marker. What the watch itself does stays out of the record.
func (w *rewriter) recordWatch(marker *clc.Node, index int, value *clc.Node) string {
	event := RecordEvent{Kind: WatchEvent, Step: None, Index: index, Type: dataType(value.Type), Ahead: marker.Parent.Kind == clc.ExprStmt}
	var recorded string
	if value.Type.Kind == clc.Pointer {
		event.Type = trackedPointerType(value.Type)
		recorded = emitPointer(w.addEvent(event), "_ks->debug.missed", "0", w.regionOf(value), "_ks_watched")
	} else {
		recorded = emit(w.addEvent(event), "_ks->debug.missed", "0", "_ks_watched")
	}
	if value.Type.Kind == clc.Scalar && value.Type.IsInteger() {
		recorded += fmt.Sprintf("if (_ks_watched) _ks_mark(_ks, %d);", FirstWatchMark+index)
	}
	evaluation := "_ks->debug.live = false; _ks->debug.missed = false;" + define(value.Type, "_ks_watched", w.Text(value)) + "_ks->debug.live = !_ks->debug.cut;"
	return block(when("_ks->debug.live", evaluation+recorded), "(void)0;")
}
