package workspace

import "testing"

func TestDragFollowsThePointerOnlyWhileItsButtonIsDown(t *testing.T) {
	var w Workspace
	for _, event := range []struct {
		x, y float64
		down bool
		want [4]float64
	}{
		{1, 2, false, [4]float64{}},
		{3, 4, true, [4]float64{3, 4, 3, 4}},
		{5, 6, true, [4]float64{5, 6, 3, 4}},
		{7, 8, false, [4]float64{5, 6, -3, -4}},
		{9, 9, false, [4]float64{5, 6, -3, -4}},
		{-2, 1, true, [4]float64{-2, 1, 0, 1}},
	} {
		w.SetMouse(event.x, event.y, event.down)
		if w.Drag != event.want {
			t.Fatalf("after %+v it is %v", event, w.Drag)
		}
	}
}
