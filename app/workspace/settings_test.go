package workspace

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// unrolled returns the graph for a result of floats.
func unrolled(t *testing.T, doc *Document) *UnrolledGraph {
	t.Helper()
	u, err := doc.Unroll(pixel.Size{}, []ResultFormat{{Format: pixel.RGBA32F}})
	testkit.Must(t, err)
	return u
}

func wantInText(t *testing.T, doc *Document, lines ...string) {
	t.Helper()
	text := doc.PipelineText()
	for _, line := range lines {
		if !strings.Contains(text, line) {
			t.Errorf("%s is missing from:\n%s", line, text)
		}
	}
	_, err := Load(LoadRequest{Text: text})
	testkit.Must(t, err)
}

func TestEverySettingFollowsARenamedNodeAndIsUndone(t *testing.T) {
	doc := openWithoutDevice(t, "exposure", "saturation", "invert")
	first := doc.Nodes[0]
	second := doc.Nodes[1]
	edits := []func() error{
		func() error { return doc.SetNodeSize(doc.Nodes[2], "exposure/2") },
		func() error { return second.SetExpression(0, "1 + exposure.stops") },
		func() error { return doc.Publish(first, 0) },
		func() error {
			doc.AddGroup(doc.Nodes[1:2])
			doc.SetGroupRepeat("group", pipelinefile.RepeatCount{Expression: pipelinefile.Entry{Text: "exposure.width / 400"}})
			doc.SetCarry("group", first.Output(0), new(second.Output(0)))
			return nil
		},
		func() error { return doc.RenameNode(first, "my light") },
		func() error { return doc.RenameInput(0, "photo") },
		func() error { return doc.RenamePublished(0, "light") },
		func() error { return doc.SetPublishedKey(0, "range", "-1,1") },
	}
	for _, edit := range edits {
		testkit.Must(t, doc.TryEdit(edit))
	}
	wantInText(t, doc, `size = "my light/2"`, `"1 + \"my light\".stops"`, `carry."my light" = "saturation"`, `repeat = "\"my light\".width / 400"`,
		`expressions.stops = "light"`, `light = { type = "float", value = 0, range = [-1, 1] }`, `inputs = ["photo"]`)
	if rounds := unrolled(t, doc).Rounds(second); rounds != 3 {
		t.Errorf("the group has %d rounds", rounds)
	}

	for range edits {
		doc.Undo()
	}
	if doc.GraphChanged() || doc.History.CanUndo() || doc.Inputs[0].Picture == nil {
		t.Errorf("after the undos the pipeline is:\n%s", doc.PipelineText())
	}
}

func TestARefusedEditIsNoStep(t *testing.T) {
	doc := openWithoutDevice(t, "exposure", "invert")
	first := doc.Nodes[0]
	for _, edit := range []func() error{
		func() error { return doc.RenameNode(first, "invert") },
		func() error { return doc.RenameNode(first, "a/b") },
		func() error { return doc.SetNodeSize(first, "invert") },
		func() error { return doc.SetSeed(first, "exposure") },
		func() error { return first.SetExpression(0, "1 +") },
	} {
		if doc.TryEdit(edit) == nil || doc.History.CanUndo() || doc.GraphChanged() {
			t.Fatalf("an edit went through:\n%s", doc.PipelineText())
		}
	}
}

func TestAFollowerKeepsItsValueWhenItsLeaderGoes(t *testing.T) {
	for name, remove := range map[string]func(*Document){
		"exposure.stops": func(doc *Document) { doc.RemoveNode(doc.Nodes[0]) },
		"stops":          func(doc *Document) { testkit.Must(t, doc.Unpublish(0)) },
	} {
		doc := openWithoutDevice(t, "exposure", "saturation")
		doc.Nodes[0].SetControl(0, []float64{1.5})
		testkit.Must(t, doc.Publish(doc.Nodes[0], 0))
		testkit.Must(t, doc.Nodes[1].SetExpression(0, "2 * "+name))
		unrolled(t, doc)
		remove(doc)
		wantInText(t, doc, "set.amount = 3")
	}
}

func TestAPublishedControlKeepsItsValueThroughANewDescription(t *testing.T) {
	doc := openWithoutDevice(t, "exposure")
	testkit.Must(t, doc.Publish(doc.Nodes[0], 0))
	doc.Published.SetControl(0, []float64{2.75})
	testkit.Must(t, doc.SetPublishedKey(0, "type", "int"))
	wantInText(t, doc, `type = "int", value = 3`)
	testkit.Must(t, doc.SetPublishedKey(0, "limit", "0,2"))
	testkit.Must(t, doc.SetPublishedKey(0, "help", "In stops."))
	wantInText(t, doc, "value = 2", "limit = [0, 2]", `help = "In stops."`)

	doc.Published.SetKeys(0, doc.Published.KeysWithValue(0, 5, []float64{2}), 0)
	testkit.WantError(t, doc.SetPublishedKey(0, "limit", "0,1"), "at frame 5 would no longer fit")
	testkit.WantError(t, doc.SetPublishedKey(0, "range", "3"), "stops.range")
	wantInText(t, doc, "limit = [0, 2]")
}

func TestOnlyANewCountOutdatesThePlan(t *testing.T) {
	doc := openWithoutDevice(t, "invert")
	count, err := doc.PublishCount(2)
	testkit.Must(t, err)
	doc.Nodes[0].Spec.Repeat = count
	u := unrolled(t, doc)
	if u.Outdated() {
		t.Error("a new plan is outdated")
	}
	doc.Published.SetControl(0, []float64{5})
	if !u.Outdated() || unrolled(t, doc).Request.Nodes[0].Repeat != 5 {
		t.Error("the plan does not follow the control")
	}
}

func TestAnOldPlanLeavesAControlThatHasLostItsExpression(t *testing.T) {
	doc := openWithoutDevice(t, "exposure")
	testkit.Must(t, doc.Nodes[0].SetExpression(0, "3"))
	u := unrolled(t, doc)
	doc.Nodes[0].SetControl(0, []float64{2})
	if !u.Outdated() {
		t.Error("the plan still has the expression")
	}
	wantInText(t, doc, "set.stops = 2")
}

func TestACountKeepsItsValueWhenItsControlGoes(t *testing.T) {
	doc := openWithoutDevice(t, "invert")
	count, err := doc.PublishCount(7)
	testkit.Must(t, err)
	doc.Nodes[0].Spec.Repeat = count
	testkit.Must(t, doc.Unpublish(0))
	wantInText(t, doc, "repeat = 7")
}

func TestAControlNamedLikeAComponentIsFollowedThroughARename(t *testing.T) {
	kernel := testkit.Write(t, t.TempDir(), "shift.cl", "kernel void shift(write_only image2d_t dst, float x) {}")
	doc := openWithoutDevice(t, kernel, "exposure")
	testkit.Must(t, doc.Nodes[1].SetExpression(0, "shift.x"))
	testkit.Must(t, doc.RenameNode(doc.Nodes[0], "move"))
	wantInText(t, doc, `expressions.stops = "move.x"`)
}

func TestAnotherKernelKeepsOnlyTheUsersName(t *testing.T) {
	doc := openWithoutDevice(t, "invert", "invert", "invert")
	testkit.Must(t, doc.RenameNode(doc.Nodes[0], "negative"))
	doc.ChangeKernel(doc.Nodes[0], "sobel")
	doc.ChangeKernel(doc.Nodes[2], "copy")
	wantInText(t, doc, `name = "negative"`, `name = "copy"`)
}

func TestAWireMayCarryThePreviousFrameOfAnInput(t *testing.T) {
	doc := openWithoutDevice(t, "invert")
	doc.Connect(pipelinefile.Ref{Name: doc.InputNames[0], Previous: true}, doc.Nodes[0], 0)
	wantInText(t, doc, `inputs = ["previous:`+doc.InputNames[0]+`"]`)
}
