package graphlayout

import (
	"math/rand/v2"
	"slices"
	"testing"
)

var gap = Point{X: 40, Y: 10}

func TestAChainIsStraight(t *testing.T) {
	wires := []Wire{{Pin{0, 30}, Pin{1, 30}}, {Pin{1, 30}, Pin{2, 30}}, {Pin{2, 30}, Pin{1, 50}}}
	got := Arrange(slices.Repeat([]Point{{100, 80}}, 3), wires, gap).Positions
	if want := []Point{{0, 0}, {140, 0}, {280, 0}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWiresAreUncrossed(t *testing.T) {
	wires := []Wire{{Pin{0, 30}, Pin{3, 30}}, {Pin{1, 30}, Pin{2, 30}}}
	at := Arrange(slices.Repeat([]Point{{100, 80}}, 4), wires, gap).Positions
	if (at[0].Y < at[1].Y) != (at[3].Y < at[2].Y) {
		t.Errorf("the wires cross: %v", at)
	}
}

func TestNothingOverlapsInRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(22, 1))
	for range 200 {
		var sizes []Point
		var wires []Wire
		for box := range 1 + random.IntN(20) {
			sizes = append(sizes, Point{80 + 80*random.Float32(), 40 + 80*random.Float32()})
			for pin := range random.IntN(3) * min(box, 1) {
				wires = append(wires, Wire{Pin{random.IntN(box), 20}, Pin{box, float32(20 + 10*pin)}})
			}
		}

		layout := Arrange(sizes, wires, gap)
		for box, at := range layout.Positions {
			covers := func(p Point) bool {
				return p.X >= at.X && p.X <= at.X+sizes[box].X && p.Y >= at.Y && p.Y <= at.Y+sizes[box].Y
			}
			otherBoxes := slices.Delete(slices.Clone(layout.Positions), box, box+1)
			if slices.ContainsFunc(otherBoxes, covers) || slices.ContainsFunc(slices.Concat(layout.Waypoints...), covers) {
				t.Fatalf("box %d covers a box or a wire in %v", box, layout)
			}
		}
		for _, wire := range wires {
			if layout.Positions[wire.From.Box].X+sizes[wire.From.Box].X >= layout.Positions[wire.To.Box].X {
				t.Fatalf("%v runs backwards in %v", wire, layout)
			}
		}
	}
}
