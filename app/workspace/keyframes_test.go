package workspace

import (
	"strings"
	"testing"
)

func TestKeysAreSavedAndUndone(t *testing.T) {
	doc := openWithoutDevice(t, "gaussian")
	n := doc.Nodes[0]
	sigma := n.controlIndex("sigma")
	for _, frame := range []int{10, 0} {
		doc.BeginEdit("")
		n.SetKeys(sigma, n.KeysWithValue(sigma, frame, []float64{float64(frame + 2)}), 5)
	}
	animated := doc.PipelineText()
	if n.Values[sigma][0] != 7 || strings.Count(animated, "frame =") != 2 || strings.Contains(animated, "set.sigma") {
		t.Errorf("sigma is %v in frame 5 of:\n%s", n.Values[sigma], animated)
	}

	doc.BeginEdit("")
	n.SetKeys(sigma, nil, 5)
	if text := doc.PipelineText(); !strings.Contains(text, "set.sigma = 7") || strings.Contains(text, "keys") {
		t.Errorf("without its keys, the pipeline is:\n%s", text)
	}

	doc.Undo()
	if text := doc.PipelineText(); text != animated {
		t.Errorf("after one undo, the pipeline is:\n%s", text)
	}
	doc.Undo()
	doc.Undo()
	if doc.GraphChanged() {
		t.Errorf("after all undos, the pipeline is:\n%s", doc.PipelineText())
	}
}
