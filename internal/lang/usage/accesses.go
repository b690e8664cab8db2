package usage

import (
	"math"
	"slices"
)

// These limits keep the facts about an unrolled kernel small.
const (
	maxRows        = 8
	maxLastIndices = 8
)

// access is one read or write through a pointer parameter.
type access struct {
	offset  polynomial  // in bytes
	element pointeeType // what is read or written
	count   int         // how many elements, which is more than 1 for vload4 and the like
	certain bool        // it happens whatever the values of the arguments and the pictures are
}

// pointeeType is the type that a pointer points to.
type pointeeType struct {
	scalar      string // empty if it is not made of numbers
	scalarBytes int
	bytes       int
}

// describePointer fills in the facts that follow from a pointer's accesses.
func (a *symbolTable) describePointer(f *Facts, declared pointeeType, accesses []access) {
	unit := declared
	if scalar, ok := castScalar(declared, accesses); ok {
		f.Scalar = scalar.scalar
		unit = scalar
	}

	f.Factor = 1
	for _, use := range accesses {
		f.IndexedIn2D = f.IndexedIn2D || isIndexedIn2D(use.offset, declared)
		use.offset = a.withGlobalIDs(a.withoutProgress(use.offset))
		f.IndexedByZ = f.IndexedByZ || use.offset.origin()&fromZ != 0
		f.HasSlices = f.HasSlices || slices.ContainsFunc(use.offset, countsSlices)
		f.Factor = max(f.Factor, channelsOf(use, unit))
		f.noteReach(use, declared)
		f.noteRows(use.offset)
	}
}

// castScalar returns the wider scalar as which all accesses use a pointer to bytes. It leaves out 32-bit integers,
// which usually hold the four bytes of a pixel.
func castScalar(declared pointeeType, accesses []access) (scalar pointeeType, ok bool) {
	if declared.bytes != 1 || len(accesses) == 0 {
		return scalar, false
	}
	scalar = accesses[0].element
	scalar.bytes = scalar.scalarBytes
	mixed := slices.ContainsFunc(accesses, func(use access) bool { return use.element.scalar != scalar.scalar })
	return scalar, !mixed && slices.Contains([]string{"half", "float", "ushort"}, scalar.scalar)
}

func isIndexedIn2D(offset polynomial, declared pointeeType) bool {
	return offset.newest(progress) != nil || slices.ContainsFunc(offset, func(t term) bool {
		return t.degree() > 1 || t.degree() == 1 && t.product[0].kind == ranged && math.Abs(t.factor) > float64(declared.bytes)
	})
}

// countsSlices reports whether a term has two sizes as factors, and is not a multiple of the work-item's row or column.
func countsSlices(t term) bool {
	sizes := 0
	for _, s := range t.symbols() {
		switch {
		case s.kind == argument || s.kind == size:
			sizes++
		case s.origin == fromX || s.origin == fromY:
			return false
		}
	}
	return sizes >= 2
}

// channelsOf returns how many units make a pixel, to judge by one access.
func channelsOf(use access, unit pointeeType) int {
	if unit.scalar == "" {
		return 1
	}
	if cast := use.element.bytes / unit.bytes; cast > 1 && cast <= 4 {
		return cast
	}

	// The step along a row is in the terms that are a multiple of one symbol. Without such terms, any term will do.
	// The counter of a short loop steps through a window or through channels, and says nothing.
	var simple, others polynomial
	for _, t := range use.offset {
		moves := slices.ContainsFunc(t.symbols(), func(s *symbol) bool {
			_, short := s.high.constant()
			return s.origin != 0 || s.kind == ranged && !short
		})
		switch {
		case moves && t.degree() == 1:
			simple = append(simple, t)
		case moves:
			others = append(others, t)
		}
	}
	if simple == nil {
		simple = others
	}
	simple = narrowTo(simple, func(s *symbol) bool { return s.origin == fromX })
	simple = narrowTo(simple, func(s *symbol) bool { return s.origin == fromX && s.kind == globalID })

	// A kernel that skips pixels has a small multiple of the step. A larger step is the length of a row or a block.
	step := simple.commonFactor() / float64(unit.bytes)
	switch step {
	case 4, 8, 12, 16:
		return 4
	case 3, 6, 9:
		return 3
	}
	return 1
}

// narrowTo returns the terms whose first symbol is preferred, or all terms if there are none.
func narrowTo(terms polynomial, preferred func(*symbol) bool) polynomial {
	if narrowed := slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return !preferred(t.product[0]) }); len(narrowed) > 0 {
		return narrowed
	}
	return terms
}

// probe evaluates a formula for large arguments, which is enough to put the offsets of one kernel in order.
func probe(f Formula) float64 { return f.Value(func(string, int) float64 { return 1000 }) }

// noteReach records how far into a list one access goes.
func (f *Facts) noteReach(use access, declared pointeeType) {
	end := use.offset.plus(constant(float64(use.count*use.element.bytes - declared.bytes)))
	last, reached, bounded := end.scaled(1 / float64(declared.bytes)).extreme(highest)
	formula, known := last.formula()
	if !bounded || !known {
		return
	}

	if index, ok := last.constant(); ok && reached && use.certain && index < math.MaxInt32 {
		f.LeastLength = max(f.LeastLength, int(math.Ceil(index))+1)
	}
	if _, ranges := last.constant(); !ranges && end.newest(ranged) == nil {
		return // The arguments choose one element, and do not say how many there are.
	}

	names := formula.Names()
	same := slices.IndexFunc(f.LastIndices, func(other Formula) bool { return slices.Equal(other.Names(), names) })
	switch {
	case same < 0 && len(f.LastIndices) < maxLastIndices:
		f.LastIndices = append(f.LastIndices, formula)
	case same >= 0 && probe(formula) > probe(f.LastIndices[same]):
		f.LastIndices[same] = formula
	}
}

// noteRows records each part of the work-item's place that an offset multiplies by more than a constant.
func (f *Facts) noteRows(offset polynomial) {
	numbers := offset.symbols()
	for _, number := range numbers {
		coefficient, rest := offset.split(number)
		length, known := coefficient.formula()
		if _, fixed := coefficient.constant(); fixed || !known || number.origin == 0 || number.origin&fromZ != 0 {
			continue
		}

		along := XY
		if number.origin == fromX || number.origin == fromY {
			along = number.origin.axis()
		}
		if number.kind != globalID && along != X && hasOtherRow(rest) { // The number is a displacement, such as a wave's.
			continue
		}
		if row := f.row(along, length); row != nil && number.kind == globalID {
			row.measure(coefficient, rest)
		}
	}
}

// hasOtherRow reports whether an offset has y itself, or multiplies anything but x by more than a constant.
func hasOtherRow(offset polynomial) bool {
	return slices.ContainsFunc(offset, func(t term) bool {
		o := polynomial{t}.origin()
		return t.degree() > 1 && o != 0 && o != fromX || o == fromY && t.product[0].kind == globalID
	})
}

// row finds or adds a row. It returns nil if there are too many.
func (f *Facts) row(along Axis, length Formula) *Row {
	for i, row := range f.Rows {
		if row.Along == along && probe(row.Length) == probe(length) && slices.Equal(row.Length.Names(), length.Names()) {
			return &f.Rows[i]
		}
	}
	if len(f.Rows) == maxRows {
		return nil
	}
	f.Rows = append(f.Rows, Row{Along: along, Length: length})
	return &f.Rows[len(f.Rows)-1]
}

// measure widens Low and High by one access. rest is the access's offset without the work-item's own row.
func (r *Row) measure(length, rest polynomial) {
	shift := slices.DeleteFunc(rest, func(t term) bool { return t.degree() == 1 && t.product[0].kind == globalID })
	lowEnd, _, hasLow := shift.extreme(lowest)
	highEnd, _, hasHigh := shift.extreme(highest)
	low, knowsLow := lowEnd.formula()
	high, knowsHigh := highEnd.formula()
	if !hasLow || !hasHigh || !knowsLow || !knowsHigh || shift.origin() != 0 {
		return
	}

	for _, s := range length.symbols() {
		rows, _ := shift.split(s)
		r.Walked = r.Walked || rows.newest(ranged) != nil
	}
	if !r.Measured || probe(low) < probe(r.Low) {
		r.Low = low
	}
	if !r.Measured || probe(high) > probe(r.High) {
		r.High = high
	}
	r.Measured = true
}
