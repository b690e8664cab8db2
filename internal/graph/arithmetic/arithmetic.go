// Package arithmetic parses and evaluates expressions. Parse reads the size of a pass, such as floor($WIDTH / 4), in the syntax
// of ISF's WIDTH and HEIGHT keys. ParseList reads the expressions of a pipeline, such as 2 * blur.sigma. Go's parser reads
// both, after some substitutions.
package arithmetic

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Expr is a number, a variable, or a function of other expressions.
type Expr struct {
	number   float64
	variable string
	function string // a key of functions
	operands []*Expr
}

// Go has no $ in names and no power operator. Its parser gets these in their place.
const (
	variablePrefix = "variable_"
	powerToken     = token.AND
)

const maxLength = 1000

var (
	foreignText = regexp.MustCompile(`[^\w\s$.,()+*/%^-]|/[/*]`)
	// The spaces keep Go from reading two signs in a row as one operator.
	toGo = strings.NewReplacer("$", " "+variablePrefix, "^", powerToken.String()+" ", "--", "- - ", "++", "+ + ")
)

var (
	errSyntax  = errors.New("it is not arithmetic such as floor($WIDTH / 4)")
	errTooLong = fmt.Errorf("an expression has at most %d characters", maxLength)
)

// Parse reads an expression whose variables start with a $.
func Parse(text string) (*Expr, error) {
	if len(text) > maxLength {
		return nil, errTooLong
	}
	e, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", text, err)
	}
	return e, nil
}

func parse(text string) (*Expr, error) {
	if foreign := foreignText.FindString(text); foreign != "" {
		return nil, fmt.Errorf("it has %q, which is no operator; there are + - * / %% and ^", foreign)
	}
	tree, err := parser.ParseExpr(toGo.Replace(text))
	if err != nil {
		return nil, errSyntax
	}
	return fromTree(tree)
}

func fromTree(tree ast.Expr) (*Expr, error) {
	switch node := tree.(type) {
	case *ast.ParenExpr:
		return fromTree(node.X)
	case *ast.BasicLit:
		number, err := strconv.ParseFloat(node.Value, 64)
		if err != nil {
			return nil, fmt.Errorf("%s is not a decimal number within range", node.Value)
		}
		return &Expr{number: number}, nil
	case *ast.Ident:
		return fromName(node.Name)
	case *ast.UnaryExpr:
		if node.Op == token.ADD || node.Op == token.SUB {
			return newCall(node.Op.String(), &ast.BasicLit{Value: "0"}, node.X)
		}
	case *ast.BinaryExpr:
		if node.Op == powerToken {
			return fromTree(withPower(node.X, node.Y))
		}
		return newCall(node.Op.String(), node.X, node.Y)
	case *ast.CallExpr:
		if name, named := node.Fun.(*ast.Ident); named && !strings.HasPrefix(name.Name, variablePrefix) && !node.Ellipsis.IsValid() {
			return newCall(strings.ToLower(name.Name), node.Args...)
		}
	}
	return nil, errSyntax
}

// withPower raises the last operand of left to a power. Go's parser gives powerToken the rank of a product, so left
// holds all the factors, powers and signs before the operator.
func withPower(left, exponent ast.Expr) ast.Expr {
	switch node := left.(type) {
	case *ast.BinaryExpr:
		return &ast.BinaryExpr{X: node.X, Op: node.Op, Y: withPower(node.Y, exponent)}
	case *ast.UnaryExpr:
		return &ast.UnaryExpr{Op: node.Op, X: withPower(node.X, exponent)}
	}
	return &ast.CallExpr{Fun: ast.NewIdent("pow"), Args: []ast.Expr{left, exponent}}
}

func fromName(name string) (*Expr, error) {
	variable, isVariable := strings.CutPrefix(name, variablePrefix)
	switch {
	case isVariable && variable == "":
		return nil, errors.New("a name must follow the $")
	case isVariable:
		return &Expr{variable: variable}, nil
	case strings.EqualFold(name, "pi"):
		return &Expr{number: math.Pi}, nil
	}
	return nil, fmt.Errorf("%s is not a number; write a variable as $%[1]s", name)
}

func newCall(name string, operands ...ast.Expr) (*Expr, error) {
	f, known := functions[name]
	switch {
	case !known:
		return nil, fmt.Errorf("there is no function %s; there are %s", name, functionNames())
	case f.unary != nil && len(operands) != 1:
		return nil, fmt.Errorf("%s takes one number, not %d", name, len(operands))
	case f.binary != nil && (len(operands) < 2 || len(operands) > 2 && !f.variadic):
		return nil, fmt.Errorf("%s takes two numbers, not %d", name, len(operands))
	}

	call := &Expr{function: name}
	for _, operand := range operands {
		e, err := fromTree(operand)
		if err != nil {
			return nil, err
		}
		call.operands = append(call.operands, e)
	}
	return call, nil
}

// Variables returns the names of the expression's variables, without the $. A name may occur several times.
func (e *Expr) Variables() (names []string) {
	if e.variable != "" {
		return []string{e.variable}
	}
	for _, operand := range e.operands {
		names = slices.Concat(names, operand.Variables())
	}
	return names
}

// Value evaluates the expression. The result may be infinite or NaN.
func (e *Expr) Value(variable func(name string) float64) float64 {
	switch {
	case e.variable != "":
		return variable(e.variable)
	case e.function == "":
		return e.number
	}

	f := functions[e.function]
	value := e.operands[0].Value(variable)
	if f.unary != nil {
		return f.unary(value)
	}
	for _, operand := range e.operands[1:] {
		value = f.binary(value, operand.Value(variable))
	}
	return value
}
