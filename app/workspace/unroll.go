package workspace

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/arithmetic"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// maxInstances limits the nodes of a graph once its groups and sub-pipelines have been unrolled.
const maxInstances = 10000

// UnrolledGraph is a workspace's graph as the planner gets it. Each round of a group, and each use of a sub-pipeline, has
// instances of its own.
type UnrolledGraph struct {
	Request plan.Request
	// Instances has an entry for each of the request's nodes.
	Instances []*NodeInstance

	workspace   *Workspace
	root        *pipelineScope
	all         []*NodeInstance // It also has the instances that are not planned: bypassed nodes, sub-pipelines and published controls.
	nodes       []*Node         // The nodes of all instances, each once.
	chain       []*Node
	sizes       []pixel.Size         // By instance. It is nil until an expression needs a size.
	countOf     func(key string) int // It gives the rounds for a count that is an expression.
	counts      []*countExpression
	assignments []controlAssignment // Each comes after those that it reads.
	parsed      map[string][]*arithmetic.Expr
}

// NodeInstance is one run of a node within a frame.
type NodeInstance struct {
	Node   *Node
	Values [][]float64 // By control. They are the node's values, except where this instance has its own.
	// Kernel is the kernel that was planned, which may be a @shortcut of the node's.
	Kernel *binding.Node

	scope         *pipelineScope
	round, rounds int
	// shown means that the instance is the one which stands for its node, in the window and for the debugger.
	shown bool
	calls []*pipelineScope // The scope of each round of a sub-pipeline.

	bound     *binding.Node // The node's Kernel when the instance was made.
	ownValues [][]float64   // By control, or nil.
	formulas  map[int]*formula
	repeat    int // The rounds that the planner makes of a single node.

	index         int // In UnrolledGraph.Instances, or -1.
	inputs        []pictureSource
	seed, sizeOf  *pictureSource
	plannedValues []float64
}

// pipelineScope is one run of a pipeline, in which its names have their meaning.
type pipelineScope struct {
	pipeline  *Workspace
	instances map[string][]*NodeInstance // By the node's name, and then by round.
	published *NodeInstance              // It holds the values of the pipeline's published controls.
	caller    *NodeInstance              // The instance of the node that runs the pipeline, or nil for the outermost pipeline.
	call      int                        // Which of the caller's own rounds this is.
	path      string                     // It tells this scope from all others, and stays the same from plan to plan.
	shown     bool
	// round and rounds are those of the innermost repetition that the scope is in.
	round, rounds int
}

// countExpression is a count that is an expression, with the number of rounds that have been unrolled for it.
type countExpression struct {
	key        string
	expression pipelinefile.Entry
	first      *NodeInstance // The first instance that repeats. The expression sees what this instance sees.
	rounds     int
	formula    *formula
}

// unroll makes the instances of a bound workspace, and the request's nodes. It returns the wires of the outputs.
func (w *Workspace) unroll(request plan.Request, countOf func(key string) int) (u *UnrolledGraph, outputs []plan.Wire, err error) {
	u = &UnrolledGraph{Request: request, workspace: w, chain: w.Chain(), countOf: countOf, parsed: map[string][]*arithmetic.Expr{}}
	u.root = &pipelineScope{pipeline: w, shown: true, rounds: 1}
	u.root.published = u.addInstance(u.root, w.Published, true)
	if err := u.addScope(u.root); err != nil {
		return nil, nil, err
	}
	u.nodes = slices.DeleteFunc(append(w.AllNodes(), w.Published), func(n *Node) bool { return n.Kernel == nil })

	if w.explicit {
		outputs, err = u.connect()
	} else {
		outputs, err = u.connectImplicitly()
	}
	return u, outputs, err
}

// outline unrolls a workspace whose pictures may be unknown. Two rounds of each group are enough to tell what depends on what.
func (w *Workspace) outline(files []plan.File) (*UnrolledGraph, []plan.Wire, error) {
	return w.unroll(plan.Request{Files: files}, func(string) int { return 2 })
}

func (u *UnrolledGraph) addInstance(s *pipelineScope, n *Node, shown bool) *NodeInstance {
	instance := &NodeInstance{Node: n, Values: n.Values, scope: s, shown: shown, bound: n.Kernel, round: s.round, rounds: s.rounds, index: -1}
	u.all = append(u.all, instance)
	return instance
}

// addScope makes the instances of a pipeline's nodes.
func (u *UnrolledGraph) addScope(s *pipelineScope) error {
	s.instances = map[string][]*NodeInstance{}
	groupRounds := map[string]int{}
	for _, n := range s.pipeline.Nodes {
		group := s.pipeline.GroupOf(n)
		var count *countExpression
		if group != nil && groupRounds[group.Name] == 0 {
			groupRounds[group.Name], count = u.roundsOf(group.Repeat, fmt.Sprintf("%s/group %q", s.path, group.Name))
		}

		rounds := max(groupRounds[n.Spec.Group], 1)
		shownRound := rounds - 1
		if s.pipeline.followsNextRound(n) {
			shownRound = 0
		}
		var instances []*NodeInstance
		for round := range rounds {
			instance := u.addInstance(s, n, s.shown && round == shownRound)
			if group != nil {
				instance.round = round
				instance.rounds = rounds
			}
			if err := u.addOwnRounds(instance); err != nil {
				return err
			}
			instances = append(instances, instance)
		}

		s.instances[n.Spec.Name] = instances
		if count != nil {
			count.first = instances[0]
		}
	}
	return nil
}

// addOwnRounds applies a node's own repeat, and unrolls its sub-pipeline.
func (u *UnrolledGraph) addOwnRounds(instance *NodeInstance) error {
	n := instance.Node
	if len(u.all) > maxInstances {
		return AtPlace(n.Spec.Place, fmt.Errorf("with all its rounds, the pipeline is past the limit of %d nodes; lower repeat", maxInstances))
	}
	if !n.Runs() {
		return nil
	}
	var count *countExpression
	instance.repeat, count = u.roundsOf(n.Spec.Repeat, instance.path())
	if count != nil {
		count.first = instance
	}
	if n.Pipeline == nil {
		return nil
	}

	for call := range instance.repeat {
		inner := &pipelineScope{
			pipeline: n.Pipeline, published: instance, caller: instance, call: call, round: instance.round, rounds: instance.rounds,
			path: fmt.Sprint(instance.path(), "#", call), shown: instance.shown && call == instance.repeat-1,
		}
		if n.Spec.Repeat != (pipelinefile.RepeatCount{}) {
			inner.round = call
			inner.rounds = instance.repeat
		}
		instance.calls = append(instance.calls, inner)
		if err := u.addScope(inner); err != nil {
			return err
		}
	}
	return nil
}

// roundsOf returns the rounds to unroll for a count. If the count is an expression, it also returns a record of it.
func (u *UnrolledGraph) roundsOf(count pipelinefile.RepeatCount, key string) (int, *countExpression) {
	if count.Expression.Text == "" {
		return max(count.Number, 1), nil
	}
	record := &countExpression{key: key, expression: count.Expression, rounds: max(u.countOf(key), 1)}
	u.counts = append(u.counts, record)
	return record.rounds, record
}

func (i *NodeInstance) path() string { return fmt.Sprint(i.scope.path, "/", i.Node.id, "#", i.round) }

// id returns the identity under which the instance's state and feedback are kept from plan to plan.
func (i *NodeInstance) id() int {
	if i.shown {
		return i.Node.id
	}
	return derivedID(i.path())
}

// ownValue returns the values of one control, after making sure that a change to them affects no other round.
func (i *NodeInstance) ownValue(control int) []float64 {
	if i.shown {
		return i.Node.Values[control]
	}
	if i.ownValues == nil {
		i.ownValues = make([][]float64, len(i.Node.Values))
		i.Values = slices.Clone(i.Node.Values)
	}
	if i.ownValues[control] == nil {
		i.ownValues[control] = slices.Clone(i.Node.Values[control])
		i.Values[control] = i.ownValues[control]
	}
	return i.ownValues[control]
}

// takeNodeValues brings Values up to date with the node's.
func (i *NodeInstance) takeNodeValues() {
	if i.ownValues == nil {
		i.Values = i.Node.Values
		return
	}
	for control, own := range i.ownValues {
		if own == nil {
			i.Values[control] = i.Node.Values[control]
		}
	}
}

// IndexOf returns the index of the instance that stands for a node, or -1 if the node does not run.
func (u *UnrolledGraph) IndexOf(n *Node) int {
	if u == nil {
		return -1
	}
	return slices.IndexFunc(u.Instances, func(i *NodeInstance) bool { return i.Node == n && i.shown })
}

// Rounds returns how often a node of the outermost pipeline runs in a frame, or zero if the graph lacks the node.
func (u *UnrolledGraph) Rounds(n *Node) (rounds int) {
	if u == nil {
		return 0
	}
	for _, instance := range u.root.instances[n.Spec.Name] {
		rounds += instance.repeat
	}
	return rounds
}

// IndexOfPlace is IndexOf for the node at a place in the workspace's Chain.
func (u *UnrolledGraph) IndexOfPlace(place int) int { return u.IndexOf(u.chain[place]) }
