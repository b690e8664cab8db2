package plan

import "slices"

// ancestry is what a picture inherits from the files and the nodes that it is computed from.
type ancestry struct {
	files           []int // each once, depth first and in the order of each node's inputs
	measured        bool  // its first inputs lead back to a node that writes measurements
	hasUnknownAlpha bool  // its alpha comes from a node with AlphaUnknown, through nodes that only pass alpha on
}

// ancestryOf returns a picture's ancestry. The request's nodes and files must not change after the first call.
func (r *Request) ancestryOf(w Wire) ancestry {
	if r.ancestries == nil {
		r.ancestries = make([]*ancestry, len(r.Nodes))
	}
	search := ancestrySearch{request: r}
	found, _ := search.visit(w)
	return found
}

// ancestrySearch walks back from one picture. It stores each result that does not depend on where the walk has started, so
// that a long graph is walked only once.
type ancestrySearch struct {
	request  *Request
	path     map[int]bool     // the nodes whose inputs are being visited
	inCycles map[int]ancestry // the results that feedback has cut short
}

// visit also reports whether the result is whole. It is not if feedback has led back to a node on the path.
func (s *ancestrySearch) visit(w Wire) (found ancestry, whole bool) {
	r := s.request
	if w.Node == FromFile {
		return ancestry{files: []int{w.Index}}, true
	}
	if stored := r.ancestries[w.Node]; stored != nil {
		return *stored, true
	}
	if partial, visited := s.inCycles[w.Node]; visited || s.path[w.Node] {
		return partial, false
	}
	if s.path == nil {
		s.path = map[int]bool{}
		s.inCycles = map[int]ancestry{}
	}

	node := &r.Nodes[w.Node]
	found = ancestry{measured: node.WritesNumbers, hasUnknownAlpha: node.Alpha == AlphaUnknown}
	whole = true
	s.path[w.Node] = true
	for i, input := range r.inputsOf(w.Node) {
		if input.Node == w.Node { // A node's own previous frame adds nothing.
			continue
		}
		inherited, isWhole := s.visit(input)
		whole = whole && isWhole
		found.measured = found.measured || i == 0 && inherited.measured
		found.hasUnknownAlpha = found.hasUnknownAlpha || node.Alpha == AlphaPassed && inherited.hasUnknownAlpha
		for _, file := range inherited.files {
			if !slices.Contains(found.files, file) {
				found.files = append(found.files, file)
			}
		}
	}
	delete(s.path, w.Node)

	if whole {
		r.ancestries[w.Node] = &found
	} else {
		s.inCycles[w.Node] = found
	}
	return found, whole
}
