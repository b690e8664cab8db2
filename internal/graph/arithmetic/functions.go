package arithmetic

import (
	"go/token"
	"maps"
	"math"
	"slices"
	"strings"
)

// function is an operator or a named function. Either unary or binary is set.
type function struct {
	unary    func(float64) float64
	binary   func(a, b float64) float64
	variadic bool // binary is folded over any number of operands
}

var functions = map[string]function{
	"+": {binary: func(a, b float64) float64 { return a + b }},
	"-": {binary: func(a, b float64) float64 { return a - b }},
	"*": {binary: func(a, b float64) float64 { return a * b }},
	"/": {binary: func(a, b float64) float64 { return a / b }},
	"%": {binary: math.Mod},

	"mod": {binary: math.Mod},
	"pow": {binary: math.Pow},
	"min": {binary: math.Min, variadic: true},
	"max": {binary: math.Max, variadic: true},

	"floor": {unary: math.Floor},
	"ceil":  {unary: math.Ceil},
	"round": {unary: math.Round},
	"trunc": {unary: math.Trunc},
	"abs":   {unary: math.Abs},
	"sqrt":  {unary: math.Sqrt},
	"exp":   {unary: math.Exp},
	"ln":    {unary: math.Log},
	"log2":  {unary: math.Log2},
	"log10": {unary: math.Log10},
	"sin":   {unary: math.Sin},
	"cos":   {unary: math.Cos},
	"tan":   {unary: math.Tan},
}

// functionNames lists the named functions, for a message.
func functionNames() string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(functions)), func(name string) bool { return !token.IsIdentifier(name) })
	return strings.Join(names, ", ")
}
