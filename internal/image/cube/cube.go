// Package cube reads colour lookup tables in the .cube format, in its Iridas and Resolve dialects. Read and Parse return a
// Table, which holds a Grid for a 1D table, for a 3D table, or for both.
package cube

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// The largest sizes that the format allows. The smallest is 2.
const (
	maxCurveSize = 65536
	maxCubeSize  = 256
)

const maxFileBytes = 1 << 30

// Table is a 1D table, a 3D table, or both, in which case Curve is applied first.
// Its inputs and outputs are in full range, even if the file was made for video range.
type Table struct{ Curve, Cube Grid }

// Grid is one table. Its entries are the outputs for evenly spaced inputs from Min to Max.
type Grid struct {
	Size     int // the number of entries along each axis; 0 if the file has no such table
	Min, Max [3]float32
	RGB      []float32 // three values for each entry, with red varying fastest
}

// lineError is an error at a line of the file.
type lineError struct {
	line  int
	cause error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.cause) }

// Read loads a .cube file. A syntax error names the path and the line.
func Read(path string) (*Table, error) {
	data, err := files.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	table, err := Parse(data)
	if e, ok := errors.AsType[*lineError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w", path, e.line, e.cause)
	}
	return table, err
}

type parser struct {
	Table
	domain Grid           // only Min and Max are used, for DOMAIN_MIN and DOMAIN_MAX
	lines  map[string]int // the line on which each keyword was found
	values []float32      // the entries of both tables, with the 1D table first
}

func ignore(*parser, []string) error { return nil }

func takesNoArguments(_ *parser, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("it takes no value, and has %.40q", args[0])
	}
	return nil
}

// keywords holds the function that parses the arguments of each keyword.
var keywords = map[string]func(p *parser, args []string) error{
	"TITLE":               ignore,
	"LUT_IN_VIDEO_RANGE":  takesNoArguments,
	"LUT_OUT_VIDEO_RANGE": takesNoArguments,
	"LUT_1D_SIZE":         func(p *parser, args []string) error { return p.Curve.setSize(args, maxCurveSize) },
	"LUT_3D_SIZE":         func(p *parser, args []string) error { return p.Cube.setSize(args, maxCubeSize) },
	"LUT_1D_INPUT_RANGE":  func(p *parser, args []string) error { return p.Curve.setRange(args) },
	"LUT_3D_INPUT_RANGE":  func(p *parser, args []string) error { return p.Cube.setRange(args) },
	"DOMAIN_MIN":          func(p *parser, args []string) error { return parseNumbers(p.domain.Min[:], args) },
	"DOMAIN_MAX":          func(p *parser, args []string) error { return parseNumbers(p.domain.Max[:], args) },
}

// Parse reads the text of a file.
func Parse(data []byte) (*Table, error) {
	unit := Grid{Max: [3]float32{1, 1, 1}}
	p := parser{Table: Table{unit, unit}, domain: unit, lines: map[string]int{}}

	last := 1                         // the last line that has a statement
	text, _ := files.DecodeText(data) // Data that is not text fails below, as an unknown keyword.
	for line, words := range statements(text) {
		if err := p.parseStatement(line, words); err != nil {
			return nil, &lineError{line, err}
		}
		last = line
	}

	switch {
	case p.entryCount() == 0:
		return nil, &lineError{last, errors.New("there is no LUT_3D_SIZE or LUT_1D_SIZE")}
	case len(p.values) < 3*p.entryCount():
		return nil, &lineError{last, fmt.Errorf("the file ends after %d of its %d entries", len(p.values)/3, p.entryCount())}
	}
	if err := p.applyDomain(); err != nil {
		return nil, err
	}

	split := 3 * p.Curve.Size
	p.Curve.RGB = p.values[:split:split]
	p.Cube.RGB = p.values[split:]
	p.applyVideoRange()
	for _, g := range []*Grid{&p.Curve, &p.Cube} {
		if g.Size == 0 {
			*g = Grid{}
		}
	}
	return &p.Table, nil
}

// entryCount returns how many entries the declared sizes call for.
func (p *parser) entryCount() int { return p.Curve.Size + p.Cube.Size*p.Cube.Size*p.Cube.Size }

func (p *parser) parseStatement(line int, words []string) error {
	if strings.IndexByte("0123456789+-.", words[0][0]) >= 0 {
		return p.parseEntry(words)
	}

	name := strings.ToUpper(words[0])
	apply, known := keywords[name]
	switch {
	case !known:
		return fmt.Errorf("%.40q is not a keyword or a finite number%s", words[0], numberHint(words[0]))
	case p.lines[name] != 0:
		return fmt.Errorf("%s is already on line %d", name, p.lines[name])
	case len(p.values) > 0:
		return fmt.Errorf("%s must come before the entries", name)
	}
	p.lines[name] = line
	if err := apply(p, words[1:]); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (p *parser) parseEntry(words []string) error {
	switch {
	case p.entryCount() == 0:
		return errors.New("LUT_3D_SIZE or LUT_1D_SIZE must come before the entries")
	case len(p.values) == 3*p.entryCount():
		return fmt.Errorf("there are more than the %d entries that the size calls for", p.entryCount())
	}
	p.values = append(p.values, 0, 0, 0)
	return parseNumbers(p.values[len(p.values)-3:], words)
}

// first returns the table that receives the input.
func (t *Table) first() *Grid {
	if t.Curve.Size > 0 {
		return &t.Curve
	}
	return &t.Cube
}

// last returns the table that gives the output.
func (t *Table) last() *Grid {
	if t.Cube.Size > 0 {
		return &t.Cube
	}
	return &t.Curve
}

// applyVideoRange rescales a table whose input or output is in video range, so that black is 0 and white is 1.
func (p *parser) applyVideoRange() {
	if p.lines["LUT_IN_VIDEO_RANGE"] != 0 {
		toFullRange(p.first().Min[:])
		toFullRange(p.first().Max[:])
	}
	if p.lines["LUT_OUT_VIDEO_RANGE"] != 0 {
		toFullRange(p.last().RGB)
	}
}

// toFullRange converts values from video range as Resolve defines it: black is 64/1023 and white is 940/1023.
func toFullRange(values []float32) {
	const black, white, top = 64, 940, 1023
	for i, v := range values {
		full := (float64(v)*top - black) / (white - black)
		values[i] = float32(min(max(full, -math.MaxFloat32), math.MaxFloat32))
	}
}

// applyDomain applies DOMAIN_MIN and DOMAIN_MAX to the table that receives the input.
func (p *parser) applyDomain() error {
	line := max(p.lines["DOMAIN_MIN"], p.lines["DOMAIN_MAX"])
	if line == 0 {
		return nil
	}
	for c, low := range p.domain.Min {
		if low >= p.domain.Max[c] {
			return &lineError{line, fmt.Errorf("DOMAIN_MIN %v must be below DOMAIN_MAX %v", p.domain.Min, p.domain.Max)}
		}
	}
	first := p.first()
	first.Min = p.domain.Min
	first.Max = p.domain.Max
	return nil
}

func (g *Grid) setSize(args []string, limit int) error {
	text := strings.Join(args, " ")
	size, err := strconv.Atoi(text)
	if err != nil || size < 2 || size > limit {
		return fmt.Errorf("%.40q is not a whole number from 2 to %d", text, limit)
	}
	g.Size = size
	return nil
}

func (g *Grid) setRange(args []string) error {
	var ends [2]float32
	if err := parseNumbers(ends[:], args); err != nil {
		return err
	}
	low := ends[0]
	high := ends[1]
	if low >= high {
		return fmt.Errorf("%v must be below %v", low, high)
	}
	g.Min = [3]float32{low, low, low}
	g.Max = [3]float32{high, high, high}
	return nil
}

// parseNumbers parses exactly len(out) finite numbers into out.
func parseNumbers(out []float32, words []string) error {
	if len(words) != len(out) {
		return fmt.Errorf("want %d numbers, found %d%s", len(out), len(words), numberHint(words...))
	}
	for i, word := range words {
		v, err := strconv.ParseFloat(word, 32)
		if err != nil || math.IsInf(v, 0) || math.IsNaN(v) {
			return fmt.Errorf("%.40q is not a finite number%s", word, numberHint(word))
		}
		out[i] = float32(v)
	}
	return nil
}
