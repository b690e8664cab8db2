package workspace

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
)

const maxRounds = plan.MaxRepeat

// controlAssignment sets one control of an instance from its formula.
type controlAssignment struct {
	instance *NodeInstance
	control  int
}

func (a controlAssignment) formula() *formula { return a.instance.formulas[a.control] }

func (a controlAssignment) String() string {
	return a.instance.Node.Label() + "." + a.instance.bound.Controls[a.control].Name
}

// compileFormulas looks up the variables of every expression, and puts the assignments into an order in which they can run.
func (u *UnrolledGraph) compileFormulas() error {
	var all []controlAssignment
	for _, instance := range u.all {
		for _, entry := range instance.Node.activeExpressions() {
			control := instance.Node.controlIndex(entry.Name)
			f, err := u.newFormula(entry, formulaContext{instance: instance, width: instance.bound.Controls[control].Type.Width})
			if err != nil {
				return err
			}
			if instance.formulas == nil {
				instance.formulas = map[int]*formula{}
			}
			instance.formulas[control] = f
			all = append(all, controlAssignment{instance, control})
		}
	}

	sorter := assignmentSorter{sorted: map[controlAssignment]bool{}}
	for _, a := range all {
		if err := sorter.add(a); err != nil {
			return err
		}
	}
	u.assignments = sorter.order

	for _, count := range u.counts {
		var err error
		count.formula, err = u.newFormula(count.expression, formulaContext{instance: count.first, isCount: true, width: 1})
		if err != nil {
			return err
		}
		if count.formula.readsClock() {
			return count.formula.wrap("a count cannot change from frame to frame, so it cannot follow the time or a control with keyframes")
		}
	}
	return nil
}

// assignmentSorter puts each assignment after the assignments that it reads.
type assignmentSorter struct {
	order  []controlAssignment
	sorted map[controlAssignment]bool
	path   []controlAssignment // Each of these waits for the next.
}

func (s *assignmentSorter) add(a controlAssignment) error {
	f := a.formula()
	if f == nil || s.sorted[a] {
		return nil
	}
	if start := slices.Index(s.path, a); start >= 0 {
		var names []string
		for _, member := range append(s.path[start:], a) {
			names = append(names, member.String())
		}
		return f.wrap("the expressions form a loop: %s", strings.Join(names, " follows "))
	}

	s.path = append(s.path, a)
	for _, component := range f.components {
		for _, name := range component.Variables() {
			if v := f.variables[name]; v.instance != nil {
				if err := s.add(controlAssignment{v.instance, v.control}); err != nil {
					return err
				}
			}
		}
	}
	s.path = s.path[:len(s.path)-1]

	f.followsClock = f.readsClock()
	s.sorted[a] = true
	s.order = append(s.order, a)
	return nil
}

// readsClock reports whether the formula has the time, or a control that the clock moves. The formulas of those controls
// must have been sorted.
func (f *formula) readsClock() bool {
	for _, v := range f.variables {
		if v.instance != nil && v.instance.FollowsClock(v.control) {
			return true
		}
	}
	return f.followsClock
}

// FollowsClock reports whether the clock moves one of the instance's controls.
func (i *NodeInstance) FollowsClock(control int) bool {
	if f := i.formulas[control]; f != nil {
		return f.followsClock
	}
	return i.Node.FollowsClock(control)
}

// evaluate gives every instance its values for the workspace's current frame.
func (u *UnrolledGraph) evaluate() error {
	w := u.workspace
	for _, n := range u.nodes {
		n.animate(w.Frame, w.TransitionLength())
	}
	for _, instance := range u.all {
		instance.takeNodeValues()
	}

	for _, a := range u.assignments {
		values := a.instance.ownValue(a.control)
		for component := range values {
			value := a.formula().value(component)
			if math.IsNaN(value) || math.IsInf(value, 0) {
				return a.formula().wrap("it gives %g in frame %d", value, w.Frame)
			}
			values[component] = value
		}
		a.instance.bound.Controls[a.control].Clamp(values)
	}
	return nil
}

// FillValues sets the values that the kernels get in the workspace's current frame, and moves a camera that has keyframes.
// It allocates nothing.
func (u *UnrolledGraph) FillValues(v *plan.Values) error {
	u.workspace.fillClock(v)
	if err := u.evaluate(); err != nil {
		return err
	}
	v.Controls = v.Controls[:0]
	for _, instance := range u.Instances {
		v.Controls = append(v.Controls, instance.Values)
	}
	return nil
}

// Outdated reports whether the controls now call for another plan: a count has changed, or a value that the plan holds, or a
// control has moved into or out of the range of a @shortcut.
func (u *UnrolledGraph) Outdated() bool {
	if u == nil {
		return false
	}
	if slices.ContainsFunc(u.all, (*NodeInstance).nodeHasChanged) || u.evaluate() != nil {
		return true
	}
	for _, count := range u.counts {
		if rounds, _ := count.evaluate(); rounds != count.rounds {
			return true
		}
	}
	return slices.ContainsFunc(u.Instances, func(i *NodeInstance) bool {
		return i.effectiveKernel() != i.Kernel || !slices.Equal(i.valuesInPlan(), i.plannedValues)
	})
}

// nodeHasChanged reports whether the node has another kernel, or has lost an expression, since the instance was made. The
// instance must then not be evaluated, because its old expressions would overwrite the node's values.
func (i *NodeInstance) nodeHasChanged() bool {
	if i.bound != i.Node.Kernel {
		return true
	}
	for control, f := range i.formulas {
		if f.Text != i.Node.Expression(control) {
			return true
		}
	}
	return false
}

// hasMovingExpression reports whether the clock moves any of the instance's controls through an expression.
func (i *NodeInstance) hasMovingExpression() bool {
	for _, f := range i.formulas {
		if f.followsClock {
			return true
		}
	}
	return false
}

func (i *NodeInstance) effectiveKernel() *binding.Node {
	if i.hasMovingExpression() {
		return i.bound
	}
	return i.Node.kernelFor(i.Values)
}

// valuesInPlan returns the values of the controls on which the instance's plan depends.
func (i *NodeInstance) valuesInPlan() (values []float64) {
	for _, control := range i.bound.PlannedControls() {
		values = append(values, i.Values[control]...)
	}
	return values
}

// planNode describes the instance to the planner, apart from its wires and from what depends on its values.
func (i *NodeInstance) planNode() plan.Node {
	n := i.Node
	return plan.Node{
		Node:   n.Kernel,
		ID:     i.id(),
		Place:  n.Spec.Place,
		Data:   n.optionValues,
		Size:   n.Spec.Size,
		Scale:  n.Spec.Relative.Scale,
		Format: n.Spec.Format,
		Shape:  n.Spec.Shape,
		Round:  i.round,
		Repeat: i.repeat,
		Reset:  n.Spec.Reset,
		Alpha:  n.alphaHandling(),

		WritesNumbers: n.Kernel.WritesNumbers(n.Values),
	}
}

// applyValues completes the instance's node for the planner, once its values are known.
func (i *NodeInstance) applyValues(node *plan.Node, transitionLength int) error {
	n := i.Node
	for _, control := range i.bound.PlannedControls() {
		if i.FollowsClock(control) {
			const message = "%s cannot have keyframes or follow the time, because the size of a pass, or the layout or the contents of a buffer, " +
				"depends on it; for a buffer, bind an input with its widest border, as in \"input,border=16\", or pass a struct by value"
			return AtPlace(n.Spec.Place, fmt.Errorf(message, i.bound.Controls[control].Name))
		}
	}

	i.Kernel = i.effectiveKernel()
	i.plannedValues = i.valuesInPlan()
	node.Node = i.Kernel
	node.Values = i.Values
	node.Animated = len(n.tracks) > 0 || i.hasMovingExpression() || transitionLength > 1 && n.HasTransition()
	node.WritesNumbers = i.bound.WritesNumbers(i.Values)
	return nil
}
