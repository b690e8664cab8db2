package instrument

import (
	"fmt"
	"math/bits"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// uninitializedCheck finds reads of private and local memory that has never been set.
//
// A scalar or vector whose address is never taken has a mask with a bit for each component, which the compiler folds away where
// it can. Any other private variable has an array with a bit for each granule. Local memory uses the shadow cells of raceCheck.
// A struct may be copied as a whole while parts of it are unset, and the copy counts as set.
var uninitializedCheck = check{
	access: trackPrivate,
	runtime: `
_KS_INLINE _ks_region _ks_with_bits(_ks_region r, uint *bits, uint shift) {
    r.bits = bits;
    r.shift = shift;
    return r;
}

_KS_INLINE void _ks_set_bits(_ks_region r, ulong address, uint bytes) {
    uint offset = address - r.base;
    if (r.bits)
        for (uint i = offset >> r.shift; i <= (offset + bytes - 1) >> r.shift; i++) r.bits[i / 32] |= 1u << i % 32;
}

_KS_INLINE bool _ks_is_unset(_ks_region r, ulong address, uint bytes) {
    uint offset = address - r.base;
    bool unset = false;
    if (r.bits)
        for (uint i = offset >> r.shift; i <= (offset + bytes - 1) >> r.shift; i++) unset |= !(r.bits[i / 32] >> i % 32 & 1);
    return unset;
}
`,
}

var (
	unsetVariable = newRule("unset variable", Uninitialized, "give the variable a value where it is declared", describeUnsetVariable)
	unsetPrivate  = newRule("unset private", Uninitialized, "set every element before it is read, for example with = {0}", describeUnsetElement)
	unsetLocal    = newRule("unset local", Uninitialized,
		"local memory starts with leftovers, so have the work-items set it, and then wait at a barrier", describeUnsetElement)
)

func describeUnsetElement(h Hit) string {
	return "reads " + h.elementName() + ", which has never been set"
}

func describeUnsetVariable(h Hit) string {
	missing := h.Values[0]
	width := int(h.Values[1])
	name := h.Site.Name
	if bits.OnesCount64(missing) < width {
		letters := "xyzw"
		name += "."
		if width > len(letters) {
			letters = "0123456789abcdef"
			name += "s"
		}
		for lane := range width {
			if missing>>lane&1 == 1 {
				name += letters[lane : lane+1]
			}
		}
	}
	return "reads " + name + ", which has never been set"
}

func setVariable(decl *clc.Node) string { return fmt.Sprint("_ks_set", decl.At) }

// startsUnset reports whether the check follows a variable.
func (w *rewriter) startsUnset(decl *clc.Node) bool {
	return w.options.Mode == Check && decl != nil && decl.Kind == clc.VarDecl && len(decl.Children) == 0 &&
		decl.Type.Space == clc.Private && decl.Type.Bytes > 0 && !isCompileTime(decl) && !w.inAssembly[decl]
}

// tracksLanes reports whether a variable has a mask of its components.
func (w *rewriter) tracksLanes(decl *clc.Node) bool {
	return w.startsUnset(decl) && (decl.Type.IsNumber() || decl.Type.Kind == clc.Pointer) && !w.addressTaken[decl]
}

// tracksBytes reports whether a variable has an array of bits.
func (w *rewriter) tracksBytes(decl *clc.Node) bool {
	return w.startsUnset(decl) && !w.tracksLanes(decl) && decl.Parent.Parent.Kind == clc.CompoundStmt
}

// granuleShift returns the logarithm of the size of a type's smallest part.
func granuleShift(t *clc.Type) int {
	t = t.Innermost().Scalar()
	if t.Kind != clc.Struct {
		return bits.TrailingZeros(uint(t.Bytes) | 8)
	}
	shift := 3
	for _, field := range t.Record.Fields {
		shift = min(shift, granuleShift(field.Type), bits.TrailingZeros(uint(field.Offset)))
	}
	if t.Record.UncertainLayout {
		return 0
	}
	return shift
}

// startUnset returns the edits that mark a variable as unset where it is declared. The variable is also set to zero, so that
// what follows from the mistake is the same on every device. Guards only set some variables to zero.
func (w *rewriter) startUnset(decl *clc.Node) []source.Edit {
	end := w.Tree.NextSeparator(decl.End)
	if !w.options.Mode.checks() && isZeroedUnderGuards(decl) {
		return []source.Edit{source.Insertion(end, " = 0")}
	}
	if !w.tracksLanes(decl) && !w.tracksBytes(decl) {
		return nil
	}
	f := w.functions[decl.Function()]
	set := setVariable(decl)
	if w.tracksLanes(decl) {
		f.temporaries = append(f.temporaries, "uint "+set+" = 0;")
		return []source.Edit{source.Insertion(end, " = "+block(set+" = 0;", defineZero(decl.Type, "_ks_v", decl.Name), "_ks_v;"))}
	}

	words := decl.Type.Bytes>>granuleShift(decl.Type)/32 + 1
	f.temporaries = append(f.temporaries, fmt.Sprintf("uint %s[%d];", set, words))
	reset := fmt.Sprintf("for (int _ks_k = 0; _ks_k < %d; _ks_k++) %s[_ks_k] = 0; ", words, set)
	return []source.Edit{source.Insertion(decl.Parent.Begin, reset), source.Insertion(end, " = "+zero(decl.Type))}
}

// trackPrivate marks private memory as set, or reports a read of it if it is not.
func trackPrivate(w *rewriter, a *access) string {
	if w.tracksLanes(a.variable) {
		return w.trackLanes(a)
	}
	if a.region == "" || a.space != clc.Private {
		return ""
	}

	var calls []string
	for _, part := range a.ranges() {
		calls = append(calls, fmt.Sprintf("(%s, (ulong)(%s) + %d, %d)", a.region, a.address, part.offset, part.bytes))
	}
	switch {
	case a.kind != reads:
		return "_ks_set_bits" + strings.Join(calls, "; _ks_set_bits") + ";"
	case !needsValue(a):
		return ""
	}
	return when("_ks_is_unset"+strings.Join(calls, " || _ks_is_unset"), w.hitElement(a, unsetPrivate))
}

// needsValue reports whether an access must find its memory set.
func needsValue(a *access) bool {
	computedLane := a.lanes != nil && len(a.lanes) == 0
	return a.kind != writes && !a.sets && a.element.Kind != clc.Struct && !computedLane
}

func (w *rewriter) hitElement(a *access, r *rule) string {
	return fmt.Sprintf("_ks_hit(_ks, %d, _ks_path, %s.object, (ulong)(%s) - %[2]s.base, 0, 0, 0);", w.site(a.node, r), a.region, a.address)
}

func (w *rewriter) trackLanes(a *access) string {
	width := max(a.variable.Type.Len, 1)
	mask := 1<<width - 1
	if len(a.lanes) > 0 {
		mask = 0
		for _, lane := range a.lanes {
			mask |= 1 << lane
		}
	}

	set := setVariable(a.variable)
	if a.kind == writes {
		return fmt.Sprintf("%s |= %d;", set, mask)
	}
	if !needsValue(a) {
		return ""
	}
	site := w.namedSite(a.node, unsetVariable, a.variable.Name)
	return fmt.Sprintf("if (~%s & %d) _ks_hit(_ks, %d, _ks_path, _KS_NULL, ~%[1]s & %[2]d, %[4]d, 0, 0);", set, mask, site, width)
}

// reportIfUnsetLocal returns a statement that evaluates the number of an access's granules that were unset, and reports them.
func (w *rewriter) reportIfUnsetLocal(a *access, unsetCount string) string {
	if a.space != clc.Local || !needsValue(a) {
		return unsetCount + ";"
	}

	// The leftovers differ between devices, so a read that finds nothing but leftovers gives zero.
	bytes := 0
	for _, part := range a.ranges() {
		bytes += part.bytes
	}
	blank := fmt.Sprintf("if (_ks_unset << %s.shift >= %d) %s = 0;", a.region, bytes, a.value)
	return "{ uint _ks_unset = " + unsetCount + ";" + when("_ks_unset", w.hitElement(a, unsetLocal)+blank) + " }"
}

// markAllSet rewrites a call of a function that is not understood. The private memory that it is given counts as set.
func (w *rewriter) markAllSet(call *clc.Node) (string, bool) {
	marks := ""
	for _, arg := range call.Children {
		if w.options.Mode == Check && arg.Type.Kind == clc.Pointer && arg.Type.Elem.Space == clc.Private {
			marks += fmt.Sprintf("{ _ks_region _ks_r = %s; _ks_set_bits(_ks_r, _ks_r.base, _ks_r.size); }", w.regionOf(arg))
		}
	}
	if marks == "" {
		return "", false
	}
	return block(marks, w.Inner(call)+";"), true
}
