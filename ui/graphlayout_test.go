package ui

import (
	"slices"
	"testing"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

// sampleGraph has two inputs. blur reads the first input, and the last frame of mix. mix reads the second output of blur,
// and the second input.
func sampleGraph() []app.Box {
	return []app.Box{
		{Name: "a", Outs: []workspace.Pin{{}}},
		{Name: "b", Outs: []workspace.Pin{{}}},
		{
			Name: "blur",
			Ins:  []workspace.Pin{{Ref: pipelinefile.Ref{Name: "a"}}, {Ref: pipelinefile.Ref{Name: "mix", Previous: true}}},
			Outs: []workspace.Pin{{Name: "dst"}, {Name: "mask"}},
		},
		{
			Name:   "mix",
			Ins:    []workspace.Pin{{Ref: pipelinefile.Ref{Name: "blur", Port: "mask"}}, {Ref: pipelinefile.Ref{Name: "b"}}},
			Outs:   []workspace.Pin{{Name: "dst"}},
			Viewed: true,
		},
	}
}

func TestWiresJoinTheNamedPins(t *testing.T) {
	want := []wire{
		{from: outputPin(0, 0), to: inputPin(2, 0)},
		{from: outputPin(3, 0), to: inputPin(2, 1), feedback: true},
		{from: outputPin(2, 1), to: inputPin(3, 0)},
		{from: outputPin(1, 0), to: inputPin(3, 1)},
	}
	if got := wiresOf(sampleGraph()); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if pin := outputPin(2, 1); pin.box() != 2 || pin.row() != 1 {
		t.Errorf("the second output of box 2 reads back as row %d of box %d", pin.row(), pin.box())
	}
}

func TestBoxesAreArrangedInCentredColumns(t *testing.T) {
	sizes := slices.Repeat([]imgui.Vec2{{X: 100, Y: 40}}, 4)
	gap := imgui.Vec2{X: 20, Y: 10}
	positions, panX := arrangeBoxes(sampleGraph(), sizes, imgui.Vec2{X: 300, Y: 200}, gap)

	want := []imgui.Vec2{{X: 10, Y: 55}, {X: 10, Y: 105}, {X: 130, Y: 80}, {X: 250, Y: 80}}
	if !slices.Equal(positions, want) {
		t.Errorf("got %v, want %v", positions, want)
	}
	if panX != -60 {
		t.Errorf("the pan is %g, want -60 to show the viewed box", panX)
	}
}
