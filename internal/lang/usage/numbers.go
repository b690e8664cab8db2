package usage

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// numberUse collects the uses of a scalar or a vector that the host passes.
type numberUse struct {
	Facts
	added, usedOtherwise bool
}

// sideBound stands for the knowledge that a part of the work-item's place is below an argument.
type sideBound struct {
	argument string
	axis     Axis
}

// sideBoundSet has a bit for each of symbolicRun.sides.
type sideBoundSet uint64

const (
	allSides sideBoundSet = math.MaxUint64
	maxSides              = 64
)

func (r *symbolicRun) number(name string) *numberUse {
	if r.numbers[name] == nil {
		r.numbers[name] = new(numberUse)
	}
	return r.numbers[name]
}

func (r *symbolicRun) describeNumber(name string) Facts {
	use := r.number(name)
	f := use.Facts
	if f.Bound != Z { // The side of a cube, or a vector of three sides, bounds x and y too.
		f.Bound &^= Z
	}
	f.OnlyAdded = use.added && !use.usedOtherwise
	for bit, s := range r.sides {
		f.IsSide = f.IsSide || s.argument == name && r.writes && r.atWrites&(1<<bit) != 0
	}
	return f
}

func (r *symbolicRun) describeFields(param string) map[string]Facts {
	fields := map[string]Facts{}
	for name := range r.numbers {
		if path, ok := strings.CutPrefix(name, param+"."); ok {
			fields[path] = r.describeNumber(name)
		}
	}
	return fields
}

func isComparison(op string) bool {
	return slices.Contains([]string{"<", "<=", ">", ">=", "==", "!="}, op)
}

// noteTest notes that the kernel looks at a number, and may keep it in range.
func (r *symbolicRun) noteTest(p polynomial) { r.testsRow = r.testsRow || p.origin()&fromY != 0 }

// compare gives the value of a comparison, and notes any argument with which it compares the work-item's place.
func (r *symbolicRun) compare(n *clc.Node, a, b symbolicValue) symbolicValue {
	result := r.unknownTruth(a.origin() | b.origin())
	if n.Type.Kind == clc.Vector {
		result = r.unknownValue(fromMemory)
	}

	for _, difference := range r.combine(a, b, polynomial.minus).parts {
		r.noteTest(difference)
		if c, ok := difference.constant(); ok && n.Type.Kind != clc.Vector && a.target == nil && b.target == nil {
			return knownTruth(holds(n.Op, c))
		}
		if n.Op == "==" || n.Op == "!=" {
			continue
		}

		if n.Op[0] == '>' {
			difference = difference.scaled(-1)
		}
		result.whenTrue |= r.noteBelow(difference)
		result.whenFalse |= r.noteBelow(difference.scaled(-1))
	}
	result.testsPlace = result.whenTrue|result.whenFalse != 0
	return result
}

// holds reports whether a comparison is true of two numbers with the given difference.
func holds(op string, difference float64) bool {
	switch {
	case op == "!=":
		return difference != 0
	case difference == 0:
		return strings.HasSuffix(op, "=")
	case difference < 0:
		return op[0] == '<'
	}
	return op[0] == '>'
}

// placeMinusArgument recognises a difference such as x + 1 - width. exact is true if it has the place itself, and not
// only something that comes from the place.
func (r *symbolicRun) placeMinusArgument(difference polynomial) (s sideBound, exact, ok bool) {
	var place polynomial
	for _, t := range r.withGlobalIDs(difference) {
		o := polynomial{t}.origin()
		switch {
		case o&fromMemory != 0 || o != 0 && t.factor < 0:
			return s, false, false
		case o != 0:
			place = append(place, t)
		case isPartOfCounter(t, difference), t.degree() == 0 && t.factor >= -1, t.degree() == 1 && t.factor > 0 && t.product[0].kind != argument:
		case t.degree() != 1 || t.product[0].kind != argument || t.factor != -1 || s.argument != "":
			return s, false, false
		default:
			s.argument = t.product[0].name
		}
	}

	s.axis = place.origin().axis()
	withinGroup := place.newest(localID) != nil || place.newest(groupID) != nil
	return s, place.newest(globalID) != nil, s.argument != "" && s.axis != NoAxis && !withinGroup
}

// isPartOfCounter reports whether a term of a sum comes from a loop's counter: from its turn, or from a start such as
// minus a radius.
func isPartOfCounter(t term, sum polynomial) bool {
	counter := sum.newest(ranged)
	if counter == nil || counter.origin != 0 {
		return slices.ContainsFunc(t.symbols(), func(s *symbol) bool { return s.kind == progress })
	}
	if t.degree() == 0 {
		return true
	}
	bounds := counter.high.symbols()
	isStart := counter.high.origin() == 0 && !slices.ContainsFunc(t.symbols(), func(s *symbol) bool { return !slices.Contains(bounds, s) })
	return isStart || slices.ContainsFunc(t.symbols(), func(s *symbol) bool { return s.kind == ranged || s.kind == progress })
}

// noteBelow returns the side that the place is within if a difference is negative, if there is such a side.
func (r *symbolicRun) noteBelow(difference polynomial) sideBoundSet {
	s, exact, ok := r.placeMinusArgument(difference)
	if !ok {
		return 0
	}
	r.number(s.argument).Bound |= s.axis
	if !exact {
		return 0
	}

	if !slices.Contains(r.sides, s) && len(r.sides) < maxSides {
		r.sides = append(r.sides, s)
	}
	if bit := slices.Index(r.sides, s); bit >= 0 {
		return 1 << bit
	}
	return 0
}

func (r *symbolicRun) noteSide(argument string, axis Axis) {
	r.number(argument).Bound |= axis
	r.number(argument).IsSide = true
}

// minimum follows min, and recognises a place that is clamped to an argument minus 1.
func (r *symbolicRun) minimum(p, q polynomial) polynomial {
	if _, isConstant := p.constant(); isConstant || p.origin() == 0 && q.origin() != 0 {
		p, q = q, p
	}
	r.noteTest(p)

	place := p
	if s := p.soleSymbol(); s != nil && s.kind == ranged && s.of != nil {
		place = s.of
	}
	limit := q.plus(constant(1)).soleSymbol()
	if s, exact, ok := r.placeMinusArgument(place.minus(q)); ok && exact && limit != nil && limit.name == s.argument {
		r.noteSide(s.argument, s.axis)
	}

	low, _, ok := p.extreme(lowest)
	if !ok || low.origin() != 0 {
		low = r.unknown(0)
	}
	return r.between(low, q, p.origin()|q.origin())
}

// maximum follows max. The result remembers what was clamped, for a min that may follow.
func (r *symbolicRun) maximum(p, q polynomial) polynomial {
	if _, isConstant := p.constant(); isConstant || p.origin() == 0 && q.origin() != 0 {
		p, q = q, p
	}
	r.noteTest(p)
	return single(r.newSymbol(symbol{kind: ranged, low: q, high: r.unknown(0), of: p, origin: p.origin() | q.origin()}))
}

// noteBatch recognises get_group_id(d) / groupsPerPicture.
func (r *symbolicRun) noteBatch(dividend, divisor polynomial) bool {
	group := dividend.soleSymbol()
	count := divisor.soleSymbol()
	if group == nil || count == nil || group.kind != groupID || count.kind != argument || dividend[0].factor != 1 {
		return false
	}
	r.number(count.name).SplitsGroups |= group.origin.axis()
	return true
}

// noteLoopStart recognises a counter that starts at minus an argument.
func (r *symbolicRun) noteLoopStart(start polynomial) {
	if s := start.soleSymbol(); s != nil && s.kind == argument && start[0].factor == -1 {
		r.number(s.name).UsedAsRadius = true
	}
}

var inverseName = regexp.MustCompile(`(?i)inv|recip|rcp|texel`)

// noteSampling recognises the place times or over an argument, in a normalized coordinate. If the sampler is an argument
// itself, the other argument's name must suggest it.
func (r *symbolicRun) noteSampling(sampler, coordinate symbolicValue) {
	const normalizedBit = 1 // This is clang's CLK_NORMALIZED_COORDS_TRUE.
	bits, known := r.part(sampler, 0).constant()
	if known && int(bits)&normalizedBit == 0 {
		return
	}

	for dimension, axis := range []Axis{X, Y} {
		scale, _ := r.withGlobalIDs(r.part(coordinate, dimension)).split(r.id(globalID, dimension).soleSymbol())
		s := scale.soleSymbol()
		switch {
		case s == nil || scale[0].factor != 1:
		case s.kind == argument && (known || inverseName.MatchString(s.name)):
			r.number(s.name).Inverse |= axis
		case s.kind == reciprocal && known && s.of.soleSymbol().kind == argument:
			r.noteSide(s.name, axis)
		}
	}
}

// noteOperand notes how an expression uses a value that has just been loaded, if that value is an argument.
func (r *symbolicRun) noteOperand(n *clc.Node, v symbolicValue) {
	s := v.parts[0].soleSymbol()
	if s == nil || s.kind != argument || v.target != nil {
		return
	}

	operand, user := userOf(n)
	switch {
	case user == nil:
	case user.Kind == clc.VarDecl, user.Kind == clc.CallExpr && user.Decl != nil: // The copy is followed in its turn.
	case isTermOfSum(operand, user):
	default:
		r.number(s.name).usedOtherwise = true
	}
}

// noteSum notes an argument that is added to something which differs between work-items, such as a pixel.
func (r *symbolicRun) noteSum(term, other polynomial) {
	if s := term.soleSymbol(); s != nil && s.kind == argument && other.origin() != 0 {
		r.number(s.name).added = true
	}
}

// userOf returns the node that uses a value, and which of its children the value is.
func userOf(n *clc.Node) (operand, user *clc.Node) {
	for n.Parent != nil && (n.Parent.IsCast() || n.Parent.Kind == clc.ParenExpr) {
		n = n.Parent
	}
	return n, n.Parent
}

// isTermOfSum is false for 1 + gain, which may be a factor, and for the x + epsilon of a divisor.
func isTermOfSum(operand, user *clc.Node) bool {
	if !slices.Contains([]string{"+", "-", "+=", "-="}, user.Op) || len(user.Children) != 2 {
		return false
	}
	if first := user.Children[0].Bare(); first != operand.Bare() && (first.Float == 1 || first.Value == 1) {
		return false
	}
	sum, outer := userOf(user)
	return outer == nil || outer.Op != "/" && outer.Op != "/=" || outer.Children[1] != sum
}
