package workspace

// OutputCount returns how many pictures a bound workspace puts out.
func (w *Workspace) OutputCount() (int, error) {
	_, outputs, err := w.planGraph(w.Chain())
	return len(outputs), err
}
