package plan

import "slices"

// PrimaryFile returns the file from which a picture takes its colour space, its depth and its metadata. That is the
// first of the picture's source files that holds colours, or else the first of them. A picture with no source file
// follows the request's first file of colours. If there is none, the result is 0.
func (r *Request) PrimaryFile(w Wire) (file int) {
	files := r.SourceFiles(w)
	if files == nil {
		return max(slices.IndexFunc(r.Files, File.hasColors), 0)
	}
	return r.firstOfColors(files)
}

// IsData reports whether a picture holds measurements, or comes only from files that hold no colours.
func (r *Request) IsData(w Wire) bool {
	files := r.SourceFiles(w)
	return r.IsMeasured(w) || files != nil && !r.Files[r.firstOfColors(files)].hasColors()
}

// IsMeasured reports whether a picture holds measurements: following first inputs back from it leads to a node that
// writes measurements.
func (r *Request) IsMeasured(w Wire) bool { return r.ancestryOf(w).measured }

func (f File) hasColors() bool { return f.Space.Tagged() }

// firstOfColors returns the first of the files that holds colours, or else the first file.
func (r *Request) firstOfColors(files []int) int {
	at := slices.IndexFunc(files, func(file int) bool { return r.Files[file].hasColors() })
	return files[max(at, 0)]
}

// SourceFiles returns the files that a picture is computed from, depth first and in the order of each node's inputs.
// The caller must not change the list.
func (r *Request) SourceFiles(w Wire) []int { return r.ancestryOf(w).files }

// inputsOf returns a node's inputs from this frame, then its seed, and then its inputs from the previous frame.
// A node that reads no picture still has its first input, from which it takes its size.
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
