package workspace

import (
	"testing"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

// openWithoutDevice binds built-ins from their text alone.
func openWithoutDevice(t *testing.T, kernels ...string) *Document {
	t.Helper()
	w, err := Load(LoadRequest{Pipeline: Pipeline{Kernels: kernels}, Purpose: ForWindow})
	testkit.Must(t, err)
	parse := func(src *source.Source) ([]signature.Kernel, error) { return kerneltest.Kernels(src), nil }
	testkit.Must(t, w.Bind(BindOptions{Compile: parse}))
	testkit.Must(t, w.RepairWires())

	doc := &Document{Workspace: w, OnChange: func() {}}
	doc.MarkSaved()
	return doc
}

func TestRemovingANodeJoinsItsNeighboursAndUndoPartsThem(t *testing.T) {
	doc := openWithoutDevice(t, "invert", "gaussian", "copy")
	removed := doc.Nodes[1]
	doc.BeginEdit("")
	doc.RemoveNode(removed)
	if read := doc.Nodes[1].Spec.Inputs[0].Name; read != "invert" || !doc.GraphChanged() {
		t.Errorf("after the removal, the last node reads %q", read)
	}

	toBuild := doc.Undo()
	if doc.GraphChanged() || len(toBuild) != 1 || toBuild[0] != removed {
		t.Errorf("after the undo, %d nodes need a build, and the pipeline is:\n%s", len(toBuild), doc.PipelineText())
	}
}

func TestAWireThatClosesACycleCarriesThePreviousFrame(t *testing.T) {
	doc := openWithoutDevice(t, "invert", "copy")
	doc.Connect(doc.Nodes[1].Output(0), doc.Nodes[0], 0)
	if wire := doc.Nodes[0].Spec.Inputs[0]; wire.Name != "copy" || !wire.Previous {
		t.Errorf("the wire is %+v", wire)
	}
}
