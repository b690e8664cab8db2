package app

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// randomEditor makes the edits that the window's panels offer.
type randomEditor struct {
	*rand.Rand
	v       *Viewer
	kernels []string
}

func pick[T any](e randomEditor, choices ...T) T { return choices[e.IntN(len(choices))] }

// edit makes one edit, which may be refused, and returns its name.
func (e randomEditor) edit() string {
	graph := e.v.Graph
	doc := e.v.Document
	n := pick(e, doc.Nodes...)
	other := pick(e, doc.Nodes...)
	name := pick(e, "a", "b c", "x", "amount", "time", "width", "step", "2", "é")
	count, _ := pipelinefile.ParseCount(pick(e, "2", "3", "width / 4"))
	edits := []namedEdit{
		{"add", func() { graph.Add(pick(e, e.kernels...)) }},
		{"remove", func() { graph.Remove(n) }},
		{"bypass", func() { graph.SetBypassed(n, !n.Bypassed()) }},
		{"change the kernel", func() { graph.SetKernel(n, pick(e, e.kernels...)) }},
		{"connect", func() { graph.Connect(other.Output(0), n, 0) }},
		{"output", func() { graph.SetOutput(n.Output(0)) }},
		e.change("rename", func() error { return doc.RenameNode(n, name) }),
		e.change("size", func() error { return doc.SetNodeSize(n, pick(e, "", "1/2", "8x4", other.Name())) }),
		{"group", func() {
			graph.Change(func(w *workspace.Workspace) error { w.AddGroup([]*workspace.Node{n, other}); return nil })
		}},
		e.change("rounds", func() error { doc.SetGroupRepeat(n.Spec.Group, count); return nil }),
		e.change("repeat", func() error { n.Spec.Repeat = count; return nil }),
	}
	if n.Pipeline != nil {
		edits = slices.DeleteFunc(edits, func(edit namedEdit) bool { return edit.name == "size" })
	}
	if read := doc.PicturesRead(n.Spec.Group); n.Spec.Group != "" && read != nil {
		edits = append(edits, e.change("carry", func() error { doc.SetCarry(n.Spec.Group, pick(e, read...).Ref, new(n.Output(0))); return nil }))
	}
	if len(n.Values) > 0 {
		edits = append(edits,
			namedEdit{"set", func() { graph.SetControl(n, 0, []float64{float64(e.IntN(9))}) }},
			namedEdit{"key", func() { graph.ToggleKey(n, 0) }},
			e.change("publish", func() error { return doc.Publish(n, 0) }),
			e.change("expression", func() error { return n.SetExpression(0, pick(e, append(doc.VariablesFor(n, 0), "")...)) }),
		)
	}
	if published := len(doc.Published.Values); published > 0 {
		edits = append(edits,
			e.change("rename a control", func() error { return doc.RenamePublished(e.IntN(published), name) }),
			e.change("unpublish", func() error { return doc.Unpublish(e.IntN(published)) }),
		)
	}

	chosen := pick(e, edits...)
	chosen.run()
	graph.EndGesture()
	return chosen.name
}

type namedEdit struct {
	name string
	run  func()
}

func (e randomEditor) change(name string, change func() error) namedEdit {
	return namedEdit{name, func() { e.v.Graph.Change(func(*workspace.Workspace) error { return change() }) }}
}

// defaultValue matches a line that sets a control to its default, which a new build does not keep.
var defaultValue = regexp.MustCompile(`set\.\w+ = 0\.5\n`)

// settled returns the pipeline's text and its picture once the window is idle. The picture is nil if there is a problem.
func (p *testWindow) settled() (text string, picture []byte) {
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Player.Rewind()
	})
	p.waitUntilIdle()
	p.do(func(v *Viewer) {
		text = defaultValue.ReplaceAllString(v.Document.PipelineText(), "")
		m := pixel.NewImage(v.engine.FrontSize(), pixel.RGBA8)
		if len(v.Status().Problems) == 0 && v.engine.Front().Read(m) == nil {
			picture = m.Pix
		}
	})
	return text, picture
}

func TestRandomEditsAreUndoneRedoneAndSaved(t *testing.T) {
	testkit.Slow(t, "it builds and runs a graph after each of many edits")
	for seed := range uint64(3) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) { checkRandomEdits(t, seed) })
	}
}

func checkRandomEdits(t *testing.T, seed uint64) {
	t.Helper()
	dir := t.TempDir()
	kernels := []string{
		testkit.Write(t, dir, "step.cl", stepKernel),
		testkit.Write(t, dir, "step.toml", strings.Replace(stepPipeline, "amount = 1", "amount = 0.5", 1)),
		testkit.Write(t, dir, "add.cl", "float4 add(float4 a, float4 b, float x) { return a + x * b / 16; }"),
	}
	input := testkit.Write(t, dir, "in.pgm", "P5 12 1 255 0123456789AB")
	p := openWindow(t, workspace.Pipeline{Inputs: []string{input}, Kernels: kernels[:2]})
	e := randomEditor{Rand: rand.New(rand.NewPCG(seed, 22)), v: p.v, kernels: kernels}

	first, _ := p.settled()
	var made []string
	for range 25 {
		p.do(func(*Viewer) { made = append(made, e.edit()) })
		p.waitFor("the kernels have been built", func(v *Viewer) bool { return !v.Status().Building })
	}
	last, picture := p.settled()

	expect := func(what, want string) {
		if text, _ := p.settled(); text != want {
			t.Fatalf("after %q and %s the pipeline is:\n%s\nwant:\n%s", made, what, text, want)
		}
	}
	for range made {
		p.do(func(v *Viewer) { v.Graph.Undo() })
	}
	expect("undoing all", first)
	for range made {
		p.do(func(v *Viewer) { v.Graph.Redo() })
	}
	expect("redoing all", last)
	if picture == nil { // The edits may have made a loop of expressions, say.
		return
	}

	p.do(func(v *Viewer) {
		v.Saver.SavePipeline(dir + "/saved.toml")
		v.Browser.Open(dir + "/saved.toml")
	})
	p.waitFor("the file is open", func(v *Viewer) bool { return !v.Opener.Busy() })
	expect("opening the saved file", last)
	if _, reopened := p.settled(); !bytes.Equal(reopened, picture) {
		t.Errorf("after %q the saved file gives another picture:\n%s", made, last)
	}
}
