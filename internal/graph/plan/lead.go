package plan

import "slices"

// Lead returns the file that a picture takes after, in its colour space, its depth and its metadata.
// That is the first file of colours on the way back through its nodes' inputs, first inputs first, or else the first file of data.
// A picture that comes from no file takes after the request's first. Without any files the result is 0.
func (r *Request) Lead(w Wire) (file int) {
	files := r.FilesBehind(w)
	if files == nil {
		return max(slices.IndexFunc(r.Files, File.hasColors), 0)
	}
	return r.firstOfColors(files)
}

// IsData reports whether a picture holds measurements, or comes from files of which none holds colours.
func (r *Request) IsData(w Wire) bool {
	files := r.FilesBehind(w)
	return r.IsMeasured(w) || files != nil && !r.Files[r.firstOfColors(files)].hasColors()
}

// IsMeasured reports whether the way back from a picture through first inputs meets a node that writes measurements.
func (r *Request) IsMeasured(w Wire) bool {
	for range r.Nodes { // Feedback could lead round for ever.
		if w.Node == FromFile {
			return false
		}
		if r.Nodes[w.Node].Numbers {
			return true
		}
		inputs := r.inputsOf(w.Node)
		if len(inputs) == 0 {
			return false
		}
		w = inputs[0]
	}
	return false
}

func (f File) hasColors() bool { return f.Space.Tagged() }

func (r *Request) firstOfColors(files []int) int {
	at := slices.IndexFunc(files, func(file int) bool { return r.Files[file].hasColors() })
	return files[max(at, 0)]
}

// FilesBehind lists the files from which a picture comes, those of first inputs first.
func (r *Request) FilesBehind(start Wire) (files []int) {
	visited := make([]bool, len(r.Nodes))
	var visit func(Wire)
	visit = func(w Wire) {
		switch {
		case w.Node == FromFile:
			files = append(files, w.Index)
		case !visited[w.Node]:
			visited[w.Node] = true
			for _, input := range r.inputsOf(w.Node) {
				visit(input)
			}
		}
	}
	visit(start)
	return files
}

// inputsOf lists a node's inputs of this frame, then its seed, and then its inputs of the frame before.
// A node that reads no picture still has its first, from which it takes its size.
func (r *Request) inputsOf(index int) []Wire {
	node := r.Nodes[index]
	wires := node.Wires
	if wires == nil {
		wires = Chained(index, len(r.Files))
	}
	var current, previous []Wire
	for _, w := range wires[:min(len(wires), max(node.Inputs(), 1))] {
		if w.Previous {
			previous = append(previous, w)
		} else {
			current = append(current, w)
		}
	}
	if node.Seed != nil {
		current = append(current, *node.Seed)
	}
	return append(current, previous...)
}
