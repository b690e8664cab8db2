package app

import (
	"fmt"
	"testing"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

// writeFloor saves a level square whose colour is 1 in one channel, and 0 in the others.
func writeFloor(t *testing.T, dir string, channel int) string {
	color := []string{"1 0 0", "0 1 0", "0 0 1"}[channel]
	return testkit.Write(t, dir, "floor.obj", fmt.Sprintf("v 0 0 0 %[1]s\nv 0 0 9 %[1]s\nv 9 0 9 %[1]s\nv 9 0 0 %[1]s\nf 1 2 3 4\n", color))
}

// waitForFloor waits until that channel outshines the others in the middle of the result.
func (p *testWindow) waitForFloor(channel int) {
	p.t.Helper()
	p.waitFor(fmt.Sprint("the floor has channel ", channel), func(v *Viewer) bool {
		m := pixel.NewImage(v.engine.FrontSize(), pixel.RGBA8)
		if v.engine.Front() == nil || v.engine.Front().Read(m) != nil {
			return false
		}
		c := m.At(m.Size.W/2, m.Size.H/2)
		return c[channel] > c[(channel+1)%3]+0.3 && c[channel] > c[(channel+2)%3]+0.3
	})
}

func TestADroppedMeshIsShownReloadedSavedAndUndone(t *testing.T) {
	p, dir := openFlat(t, "", "LEVEL")
	p.waitForRed(10)
	p.do(func(v *Viewer) { v.Browser.Open(writeFloor(t, dir, 0)) })
	p.waitForFloor(0)

	writeFloor(t, dir, 1)
	p.waitForFloor(1)
	testkit.Write(t, dir, "floor.obj", "v 0 0")
	p.waitForMessage("floor.obj:1")
	writeFloor(t, dir, 2)
	p.waitForFloor(2)

	p.do(func(v *Viewer) {
		v.Saver.SavePipeline(dir + "/p.toml")
		v.Graph.Undo()
	})
	expectInFile(t, dir+"/p.toml", `mesh = "floor.obj"`)
	p.waitForRed(10)
	p.do(func(v *Viewer) { v.Graph.Redo() })
	p.waitForFloor(2)
}

func TestAMeshStaysThroughAChangeOfKernel(t *testing.T) {
	dir := t.TempDir()
	p := openWindow(t, workspace.Pipeline{Inputs: []string{writeFloor(t, dir, 0)}})
	p.waitForFloor(0)
	kernel := testkit.Write(t, dir, "my.cl", "kernel void paint(global float4 *positions, global uchar4 *colors) {\n"+
		"colors[get_global_id(0)] = (uchar4)(0, 255, 0, 255); }")
	p.do(func(v *Viewer) { v.Browser.Open(kernel) })
	p.waitForFloor(1)
}

func TestTurningAKeyedCameraSetsOneKey(t *testing.T) {
	p := openWindow(t, workspace.Pipeline{Inputs: []string{writeFloor(t, t.TempDir(), 0)}})
	seek := func(frame int) {
		p.do(func(v *Viewer) {
			v.Player.Play(false)
			v.Player.Seek(frame)
		})
		p.waitUntilIdle()
	}
	seek(0)
	p.do(func(v *Viewer) { v.Graph.ToggleCameraKey() })
	seek(4)
	p.do(func(v *Viewer) {
		v.Navigator.Dolly(2)
		v.Navigator.Dolly(1.5)
	})
	seek(2)
	p.do(func(v *Viewer) {
		if got := v.Document.Camera.Distance / render.DefaultCamera().Distance; got < 1.999 || got > 2.001 {
			t.Errorf("halfway, the camera is %g times as far away", got)
		}
		v.Graph.Undo()
		if keys := v.Document.CameraKeys(); len(keys) != 1 {
			t.Errorf("after an undo the keys are %v", keys)
		}
	})
}
