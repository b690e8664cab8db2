package workspace

import "example.com/kernelscope/internal/graph/plan"

// OutputCount returns how many pictures a bound workspace puts out.
func (w *Workspace) OutputCount() (int, error) {
	_, outputs, err := w.outline(make([]plan.File, len(w.Inputs)))
	return len(outputs), err
}
