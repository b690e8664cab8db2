package arithmetic

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func variable(name string) float64 { return map[string]float64{"WIDTH": 640, "type": 3}[name] }

func TestValues(t *testing.T) {
	for text, want := range map[string]float64{
		"max($WIDTH / 243.0, 1.0) * 243": 640,
		"floor($WIDTH*min((0.3),1.0))":   192,
		"1 + 2 * 3^2":                    19,
		"2^3^2":                          512,
		"-2^2":                           -4,
		"64 * 2^-$type":                  8,
		"1--2":                           3,
		"1---2":                          -1,
		"7 % 4 + mod(9, 5)":              7,
		"min(5, 2, 3) + 1e-1 * 10 + .5":  3.5,
		"round(2.5) + ceil(0.1) + 010":   14,
		"SQRT(abs(-16)) * cos(pi)":       -4,
	} {
		e, err := Parse(text)
		testkit.Must(t, err)
		if got := e.Value(variable); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s is %g, want %g", text, got, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, cause := range map[string]string{
		"":           "not arithmetic",
		"2 $WIDTH":   "not arithmetic",
		"$a.x":       "not arithmetic",
		"$a(1)":      "not arithmetic",
		"2 ** 3":     "not arithmetic",
		"^2":         "not arithmetic",
		"4 // 2":     "no operator",
		"4 & 2":      "no operator",
		"WIDTH":      "$WIDTH",
		"$ + 1":      "a name must follow",
		"half(2)":    "no function half",
		"floor(1,2)": "takes one number",
		"pow(1,2,3)": "takes two numbers",
		"2i":         "not a decimal number",
	} {
		_, err := Parse(text)
		testkit.WantError(t, err, cause)
	}
}

// sample is an expression's text and value. Its rank says how tightly the text holds together.
type sample struct {
	text  string
	value float64
	rank  int
}

const (
	sumRank = iota
	productRank
	signRank
	powerRank
	atomRank
)

// within returns the text, in parentheses only if its place needs a higher rank.
func (s sample) within(rank int) string {
	if s.rank < rank {
		return "(" + s.text + ")"
	}
	return s.text
}

func drawSample(t *rapid.T, depth int) sample {
	if depth == 0 {
		n := float64(rapid.IntRange(0, 12).Draw(t, "quarters")) / 4
		return rapid.SampledFrom([]sample{{fmt.Sprint(n), n, atomRank}, {"$type", 3, atomRank}}).Draw(t, "leaf")
	}
	a := drawSample(t, rapid.IntRange(0, depth-1).Draw(t, "left"))
	b := drawSample(t, rapid.IntRange(0, depth-1).Draw(t, "right"))
	return rapid.SampledFrom([]sample{
		{a.within(atomRank) + "^" + b.within(signRank), math.Pow(a.value, b.value), powerRank},
		{a.within(productRank) + "*" + b.within(signRank), a.value * b.value, productRank},
		{a.within(productRank) + "/" + b.within(signRank), a.value / b.value, productRank},
		{a.within(productRank) + "%" + b.within(signRank), math.Mod(a.value, b.value), productRank},
		{a.text + "+" + b.within(productRank), a.value + b.value, sumRank},
		{a.text + "-" + b.within(productRank), a.value - b.value, sumRank},
		{"-" + a.within(signRank), 0 - a.value, signRank},
		{"floor(" + a.text + ")", math.Floor(a.value), atomRank},
		{"max(" + a.text + ", " + b.text + ")", math.Max(a.value, b.value), atomRank},
	}).Draw(t, "operation")
}

func TestAnyExpressionKeepsItsPrecedence(t *testing.T) {
	for range 20 {
		rapid.Check(t, func(t *rapid.T) {
			s := drawSample(t, 6)
			e, err := Parse(s.text)
			if err != nil {
				t.Fatal(err)
			}
			if got := e.Value(variable); got != s.value && (!math.IsNaN(got) || !math.IsNaN(s.value)) {
				t.Fatalf("%s is %g, want %g", s.text, got, s.value)
			}
		})
	}
}

func TestVariables(t *testing.T) {
	e, err := Parse("max($a_1, 2) ^ $WIDTH")
	testkit.Must(t, err)
	if got := e.Variables(); !slices.Equal(got, []string{"a_1", "WIDTH"}) {
		t.Error(got)
	}
}
