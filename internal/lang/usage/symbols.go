package usage

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// symbolKind is what a symbol stands for.
type symbolKind uint8

const (
	unknown    symbolKind = iota
	globalID              // in the dimension part
	localID               // in the dimension part
	groupID               // in the dimension part
	size                  // a size of the launch or of an image, named as the call that asks for it
	argument              // the component part of an argument or of a struct's field
	quotient              // of / divisor, rounded towards zero
	reciprocal            // 1 / of
	ranged                // a number from low to high, such as a loop's counter; of is set if it is the result of max
	progress              // what a loop has added to a variable so far, which is of once the loop has been followed
)

// varyingSources is a set of the things that make a value differ between work-items.
type varyingSources uint8

const (
	fromX varyingSources = 1 << iota
	fromY
	fromZ
	fromMemory
)

func (o varyingSources) axis() Axis {
	if o == fromZ {
		return Z
	}
	return Axis(o & (fromX | fromY))
}

// symbol is a number that is not known until the kernel runs.
type symbol struct {
	id     int
	kind   symbolKind
	origin varyingSources

	name        string
	part        int
	of          polynomial
	divisor     float64
	low, high   polynomial
	reachesEnds bool // the symbol has the values low and high at some time
}

// symbolTable makes symbols, and does the arithmetic that may need new symbols.
type symbolTable struct {
	count  int
	shared map[symbolKey]*symbol
}

type symbolKey struct {
	kind symbolKind
	name string
	part int
}

func (a *symbolTable) newSymbol(s symbol) *symbol {
	a.count++
	s.id = a.count
	return &s
}

// sharedSymbol returns the same symbol whenever it gets the same kind, name and part.
func (a *symbolTable) sharedSymbol(s symbol) polynomial {
	key := symbolKey{s.kind, s.name, s.part}
	if a.shared[key] == nil {
		a.shared[key] = a.newSymbol(s)
	}
	return single(a.shared[key])
}

func (a *symbolTable) id(k symbolKind, dimension int) polynomial {
	return a.sharedSymbol(symbol{kind: k, part: dimension, origin: fromX << dimension})
}

func (a *symbolTable) unknown(o varyingSources) polynomial {
	return single(a.newSymbol(symbol{origin: o}))
}

// between returns a number that lies in a range, but need not reach its ends.
func (a *symbolTable) between(low, high polynomial, o varyingSources) polynomial {
	return single(a.newSymbol(symbol{kind: ranged, low: low, high: high, origin: o}))
}

func (a *symbolTable) add(p, q polynomial) polynomial {
	sum := p.plus(q)
	if len(sum) > maxTerms {
		return a.unknown(sum.origin()).scaled(sum.commonFactor())
	}
	return sum
}

func (a *symbolTable) multiply(p, q polynomial) polynomial {
	if isRounding(p, q) || isRounding(q, p) {
		return a.unknown(p.origin() | q.origin())
	}
	if result, ok := p.times(q); ok && len(result) <= maxTerms {
		return result
	}
	return a.unknown(p.origin() | q.origin())
}

// isRounding recognises x / 4 * 4, whose 4 must not be taken for a number of channels.
func isRounding(p, q polynomial) bool {
	s := p.soleSymbol()
	factor, _ := q.constant()
	return s != nil && s.kind == quotient && s.origin != 0 && p[0].factor == 1 && s.divisor == factor
}

// divide divides floating-point numbers.
func (a *symbolTable) divide(p, q polynomial) polynomial {
	if c, ok := q.constant(); ok && c != 0 {
		return p.scaled(1 / c)
	}
	if s := q.soleSymbol(); s != nil && (s.kind == argument || s.kind == size) {
		inverse := a.sharedSymbol(symbol{kind: reciprocal, name: s.name, part: s.part, of: single(s)})
		return a.multiply(p, inverse).scaled(1 / q[0].factor)
	}
	return a.unknown(p.origin() | q.origin())
}

// divideWhole divides integers.
func (a *symbolTable) divideWhole(p, q polynomial) polynomial {
	divisor, _ := q.constant()
	if divisor < 1 {
		return a.unknown(p.origin() | q.origin())
	}
	if c, ok := p.constant(); ok {
		return constant(math.Trunc(c / divisor))
	}
	if math.Mod(p.commonFactor(), divisor) == 0 {
		return p.scaled(1 / divisor)
	}
	if low, high, ok := p.constantRange(); ok {
		return a.between(constant(math.Trunc(low/divisor)), constant(math.Trunc(high/divisor)), p.origin())
	}
	if inner := p.newest(quotient); inner != nil && inner.of.newest(quotient) != nil { // Deeper nesting would make formulas grow without limit.
		return a.unknown(p.origin())
	}
	return a.sharedSymbol(symbol{kind: quotient, name: fmt.Sprint(p.key(), "/", divisor), of: p, divisor: divisor, origin: p.origin()})
}

// key returns a text that only equal polynomials share.
func (p polynomial) key() string {
	var key strings.Builder
	for _, t := range p {
		fmt.Fprintf(&key, "%+g", t.factor)
		for _, s := range t.symbols() {
			fmt.Fprintf(&key, "*%d", s.id)
		}
	}
	return key.String()
}

// either returns a number that may be p or q. It keeps the terms that the two have in common.
func (a *symbolTable) either(p, q polynomial) polynomial {
	if slices.Equal(p, q) {
		return p
	}
	lowP, highP, rangedP := p.constantRange()
	lowQ, highQ, rangedQ := q.constantRange()
	if rangedP && rangedQ {
		return a.between(constant(min(lowP, lowQ)), constant(max(highP, highQ)), p.origin()|q.origin())
	}

	common := slices.DeleteFunc(slices.Clone(p), func(t term) bool { return !slices.Contains(q, t) })
	different := slices.Concat(p.minus(common), q.minus(common))
	return a.add(common, a.unknown(different.origin()).scaled(different.commonFactor()))
}

// withGlobalIDs replaces each group's ID times a constant or a size, plus the local ID, by the global ID.
func (a *symbolTable) withGlobalIDs(p polynomial) polynomial {
	for dimension := range 3 {
		local := a.shared[symbolKey{kind: localID, part: dimension}]
		group := a.shared[symbolKey{kind: groupID, part: dimension}]
		if local == nil || group == nil {
			continue
		}
		groupStep, rest := p.split(group)
		localStep, rest := rest.split(local)
		if groupStep != nil && localStep != nil {
			p = a.add(rest, a.multiply(localStep, a.id(globalID, dimension)))
		}
	}
	return p
}

// withoutProgress replaces what loops have added to variables by the steps that they take.
func (a *symbolTable) withoutProgress(p polynomial) polynomial {
	const maxNesting = 8
	for range maxNesting {
		s := p.newest(progress)
		if s == nil {
			return p
		}
		replaced, ok := p.substitute(s, s.of)
		if !ok {
			break
		}
		p = replaced
	}
	return a.unknown(p.origin())
}
