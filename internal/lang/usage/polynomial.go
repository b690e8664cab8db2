package usage

import (
	"cmp"
	"math"
	"slices"
)

// A polynomial past these limits becomes one unknown symbol, so that no operation costs more than a constant.
const (
	maxDegree = 4
	maxTerms  = 24
)

// polynomial is a sum of terms, sorted by their products. The empty polynomial is zero. None is ever changed in place.
type polynomial []term

type term struct {
	factor float64
	product
}

// product holds symbols in the order of their IDs, followed by nils.
type product [maxDegree]*symbol

func (p *product) symbols() []*symbol {
	if n := slices.Index(p[:], nil); n >= 0 {
		return p[:n]
	}
	return p[:]
}

func (p product) degree() int { return len(p.symbols()) }

func compareSymbols(a, b *symbol) int { return cmp.Compare(a.id, b.id) }

func compareTerms(a, b term) int { return slices.CompareFunc(a.symbols(), b.symbols(), compareSymbols) }

func constant(c float64) polynomial {
	if c == 0 {
		return nil
	}
	return polynomial{{factor: c}}
}

func single(s *symbol) polynomial { return polynomial{{1, product{s}}} }

// constant returns the value of a polynomial that has no symbols.
func (p polynomial) constant() (c float64, ok bool) {
	switch {
	case len(p) == 0:
		return 0, true
	case len(p) == 1 && p[0].degree() == 0:
		return p[0].factor, true
	}
	return 0, false
}

// soleSymbol returns the symbol of a polynomial that is a multiple of one symbol, or nil.
func (p polynomial) soleSymbol() *symbol {
	if len(p) == 1 && p[0].degree() == 1 {
		return p[0].product[0]
	}
	return nil
}

// collect sorts terms in place, and adds up the terms that have the same product.
func collect(terms []term) polynomial {
	slices.SortFunc(terms, compareTerms)
	sum := terms[:0]
	for _, t := range terms {
		if last := len(sum) - 1; last >= 0 && sum[last].product == t.product {
			sum[last].factor += t.factor
		} else {
			sum = append(sum, t)
		}
	}
	return slices.DeleteFunc(sum, func(t term) bool { return t.factor == 0 })
}

func (p polynomial) plus(q polynomial) polynomial { return collect(slices.Concat(p, q)) }

func (p polynomial) minus(q polynomial) polynomial { return p.plus(q.scaled(-1)) }

func (p polynomial) scaled(c float64) polynomial {
	if c == 0 {
		return nil
	}
	p = slices.Clone(p)
	for i := range p {
		p[i].factor *= c
	}
	return p
}

// times multiplies two polynomials. It fails if the result would be too large.
func (p polynomial) times(q polynomial) (result polynomial, ok bool) {
	if len(p)*len(q) > 2*maxTerms {
		return nil, false
	}
	terms := make([]term, 0, len(p)*len(q))
	for _, a := range p {
		for _, b := range q {
			if a.degree()+b.degree() > maxDegree {
				return nil, false
			}
			t := term{a.factor * b.factor, a.product}
			copy(t.product[a.degree():], b.symbols())
			slices.SortFunc(t.symbols(), compareSymbols)
			terms = append(terms, t)
		}
	}
	return collect(terms), true
}

// split returns the polynomials for which p = s * coefficient + rest, where rest is free of s.
func (p polynomial) split(s *symbol) (coefficient, rest polynomial) {
	for _, t := range p {
		at := slices.Index(t.product[:], s)
		if at < 0 {
			rest = append(rest, t)
			continue
		}
		copy(t.product[at:], t.product[at+1:])
		t.product[maxDegree-1] = nil
		coefficient = append(coefficient, t)
	}
	return collect(coefficient), rest
}

// substitute replaces a symbol. It fails if the symbol is squared, or if the result would be too large.
func (p polynomial) substitute(s *symbol, value polynomial) (result polynomial, ok bool) {
	coefficient, rest := p.split(s)
	replaced, ok := coefficient.times(value)
	result = replaced.plus(rest)
	return result, ok && len(result) <= maxTerms && !slices.Contains(coefficient.symbols(), s)
}

// symbols returns the polynomial's symbols, each once, with the newest first.
func (p polynomial) symbols() (all []*symbol) {
	for _, t := range p {
		all = append(all, t.symbols()...)
	}
	slices.SortFunc(all, func(a, b *symbol) int { return compareSymbols(b, a) })
	return slices.Compact(all)
}

// newest returns the newest symbol of a kind, or nil.
func (p polynomial) newest(k symbolKind) (found *symbol) {
	for _, t := range p {
		for _, s := range t.symbols() {
			if s.kind == k && (found == nil || s.id > found.id) {
				found = s
			}
		}
	}
	return found
}

func (p polynomial) origin() (o varyingSources) {
	for _, t := range p {
		for _, s := range t.symbols() {
			o |= s.origin
		}
	}
	return o
}

// sign returns 1 or -1 if all factors have that sign, and otherwise 0.
func (p polynomial) sign() int {
	positive := slices.ContainsFunc(p, func(t term) bool { return t.factor > 0 })
	negative := slices.ContainsFunc(p, func(t term) bool { return t.factor < 0 })
	switch {
	case positive == negative:
		return 0
	case positive:
		return 1
	}
	return -1
}

// commonFactor returns the greatest common divisor of the factors. It is 1 if any is a fraction, and 0 for zero.
func (p polynomial) commonFactor() (divisor float64) {
	for _, t := range p {
		if t.factor != math.Trunc(t.factor) || math.IsInf(t.factor, 0) {
			return 1
		}
		for rest := math.Abs(t.factor); rest != 0; {
			remainder := math.Mod(divisor, rest)
			divisor = rest
			rest = remainder
		}
	}
	return divisor
}

// The ends of a range, as extreme takes them.
const (
	lowest  = -1
	highest = 1
)

// extreme returns one end of the polynomial's range over its ranged symbols, taking all arguments to be positive.
// reached is true if the polynomial is certain to have that value at some time.
func (p polynomial) extreme(end int) (result polynomial, reached, ok bool) {
	const maxSubstitutions = 16
	reached = true
	for range maxSubstitutions {
		s := p.newest(ranged)
		if s == nil {
			return p, reached, true
		}

		coefficient, _ := p.split(s)
		limit := s.high
		switch coefficient.sign() * end {
		case 0:
			return nil, false, false
		case lowest:
			limit = s.low
		}
		p, ok = p.substitute(s, limit)
		if !ok {
			return nil, false, false
		}
		reached = reached && s.reachesEnds
	}
	return nil, false, false
}

// constantRange returns the ends of the polynomial's range, if both are constants.
func (p polynomial) constantRange() (low, high float64, ok bool) {
	if slices.ContainsFunc(p, func(t term) bool { return t.degree() > 0 && t.product[0].kind != ranged }) {
		return 0, 0, false
	}
	lowEnd, _, hasLow := p.extreme(lowest)
	highEnd, _, hasHigh := p.extreme(highest)
	low, lowIsConstant := lowEnd.constant()
	high, highIsConstant := highEnd.constant()
	return low, high, hasLow && hasHigh && lowIsConstant && highIsConstant
}
