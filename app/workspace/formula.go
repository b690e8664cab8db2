package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/arithmetic"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
)

// formula is an expression whose variables have been looked up for one instance.
type formula struct {
	pipelinefile.Entry
	components   []*arithmetic.Expr // One for all components of the result, or one for each.
	variables    map[string]formulaVariable
	followsClock bool
}

// formulaVariable is a control of an instance, or else a number that a function gives.
type formulaVariable struct {
	instance  *NodeInstance
	control   int
	component int // It is -1 for the component that is being computed.

	number func() float64
}

// value evaluates one component of the formula.
func (f *formula) value(component int) float64 {
	return f.components[min(component, len(f.components)-1)].Value(func(name string) float64 {
		v := f.variables[name]
		if v.instance == nil {
			return v.number()
		}
		values := v.instance.Values[v.control]
		if v.component >= 0 {
			return values[v.component]
		}
		return values[min(component, len(values)-1)]
	})
}

// wrap puts the formula's place and text before a message.
func (f *formula) wrap(format string, values ...any) error {
	return fmt.Errorf("%s: %q: %s", f.Place, f.Text, fmt.Sprintf(format, values...))
}

// formulaContext is where an expression stands.
type formulaContext struct {
	instance *NodeInstance
	isCount  bool
	width    int // The components of the result.
}

// newFormula parses an expression, and looks up its variables.
func (u *UnrolledGraph) newFormula(entry pipelinefile.Entry, at formulaContext) (*formula, error) {
	f := &formula{Entry: entry, components: u.parsed[entry.Text], variables: map[string]formulaVariable{}}
	f.Place = cmp.Or(f.Place, at.instance.Node.Label()+"."+cmp.Or(entry.Name, "repeat"))
	if f.components == nil {
		var err error
		f.components, err = arithmetic.ParseList(entry.Text)
		if err != nil {
			return nil, AtPlace(f.Place, err)
		}
		u.parsed[entry.Text] = f.components
	}
	if count := len(f.components); count != 1 && count != at.width {
		return nil, f.wrap("it gives %d numbers, and the control has %d; the decimal mark is a point", count, at.width)
	}

	for _, component := range f.components {
		for _, name := range component.Variables() {
			v, err := u.lookUp(name, at)
			if err != nil {
				return nil, f.wrap("%v", err)
			}
			f.variables[name] = v
			f.followsClock = f.followsClock || name == "time" || name == "frame"
		}
	}
	return f, nil
}

// lookUp finds what a variable means. A plain name is built in, or a published control, or a control of the node itself.
// Otherwise its first word names a node or an input.
func (u *UnrolledGraph) lookUp(name string, at formulaContext) (formulaVariable, error) {
	instance := at.instance
	s := instance.scope
	if slices.Contains(pipelinefile.BuiltInVariables, name) {
		return u.builtInVariable(name, at)
	}

	first, rest, _ := strings.Cut(name, ".")
	other := s.instanceFor(instance, first)
	for _, owner := range []struct {
		instance *NodeInstance
		name     string
	}{{s.published, name}, {instance, name}, {other, rest}} {
		if v, found := controlVariable(owner.instance, owner.name); found {
			return v, v.checkWidth(name, at.width)
		}
	}

	isPicture := other != nil || slices.Contains(s.pipeline.InputNames, first)
	switch {
	case isPicture && sidesOfSize[rest] != nil:
		p, err := instance.find(pipelinefile.Ref{Name: first})
		return u.sideVariable(p, rest), err
	case other != nil && other.bound != nil && rest != "":
		return formulaVariable{}, noSuchControl(rest, other.Node)
	}

	known := slices.Clone(pipelinefile.BuiltInVariables)
	for _, owner := range []*NodeInstance{s.published, instance} {
		known = append(known, owner.Node.controlNames()...)
	}
	return formulaVariable{}, fmt.Errorf("nothing is named %q; there are %s, and NODE.CONTROL and PICTURE.width", name, strings.Join(known, ", "))
}

// controlVariable looks for a control, or a component of a control, in an instance that may be nil.
func controlVariable(instance *NodeInstance, name string) (v formulaVariable, found bool) {
	if instance == nil || instance.bound == nil {
		return v, false
	}
	v = formulaVariable{instance: instance, control: instance.Node.controlIndex(name), component: -1}
	if dot := strings.LastIndex(name, "."); v.control < 0 && dot >= 0 {
		v.control = instance.Node.controlIndex(name[:dot])
		v.component = componentOf(name[dot+1:])
		return v, v.control >= 0 && v.component >= 0
	}
	return v, v.control >= 0
}

// componentOf returns the index of a vector's component, such as 1 for y, or -1.
func componentOf(name string) int { return slices.Index([]string{"x", "y", "z", "w"}, name) }

// checkWidth refuses a control that lacks the wanted component, or that has another number of components than the result.
func (v formulaVariable) checkWidth(name string, result int) error {
	t := v.instance.bound.Controls[v.control].Type
	switch {
	case v.component >= t.Width:
		return fmt.Errorf("%s is a component that a %v lacks", name, t)
	case v.component < 0 && t.Width != 1 && t.Width != result:
		return fmt.Errorf("%s is a %v; choose a component, as in %[1]s.x", name, t)
	}
	return nil
}

var sidesOfSize = map[string]func(pixel.Size) int{
	"width":  func(s pixel.Size) int { return s.W },
	"height": func(s pixel.Size) int { return s.H },
	"depth":  pixel.Size.Slices,
}

func constant(number int) formulaVariable {
	return formulaVariable{number: func() float64 { return float64(number) }}
}

func (u *UnrolledGraph) sideVariable(p pictureSource, side string) formulaVariable {
	if p.maker == nil {
		return constant(sidesOfSize[side](u.Request.Files[p.index].Layout.Size))
	}
	if u.sizes == nil {
		u.sizes = u.Request.Sizes()
	}
	return constant(sidesOfSize[side](u.sizes[p.maker.index]))
}

func (u *UnrolledGraph) builtInVariable(name string, at formulaContext) (formulaVariable, error) {
	w := u.workspace
	switch name {
	case "time":
		return formulaVariable{number: func() float64 { return float64(w.Frame) / w.FPS }}, nil
	case "frame":
		return formulaVariable{number: func() float64 { return float64(w.Frame) }}, nil
	case "round":
		return constant(at.instance.round), at.checkRoundIsKnown()
	case "rounds":
		return constant(at.instance.rounds), at.checkRoundIsKnown()
	}

	p, err := at.sizePicture()
	return u.sideVariable(p, name), err
}

// checkRoundIsKnown refuses round and rounds where they can only mean a node's own repeat, whose rounds share their controls.
func (at formulaContext) checkRoundIsKnown() error {
	spec := &at.instance.Node.Spec
	if spec.Repeat == (pipelinefile.RepeatCount{}) || spec.Group != "" || at.instance.scope.caller != nil {
		return nil
	}
	return errors.New("a control has one value in all rounds of its node's own repeat; put the node into a group that repeats")
}

// sizePicture returns the picture whose size an expression's width and height are. For a kernel's control that is the
// kernel's output. For a count or a sub-pipeline it is the first input, since the output's size may depend on the expression.
func (at formulaContext) sizePicture() (pictureSource, error) {
	instance := at.instance
	if at.isCount || !instance.runsKernel() {
		if input, hasInput := instance.Node.passThrough(pipelinefile.Ref{}); hasInput {
			return instance.find(input)
		}
	}
	return instance.find(pipelinefile.Ref{})
}

// evaluate computes a count. It rounds down, but never below one round.
func (c *countExpression) evaluate() (int, error) {
	const slack = 1e-9 // So that log2(8) is 3 on any machine.
	value := c.formula.value(0)
	if math.IsNaN(value) || value > maxRounds {
		return 0, c.formula.wrap("it gives %g, and a count is at most %d", value, maxRounds)
	}
	return int(max(value+slack, 1)), nil
}
