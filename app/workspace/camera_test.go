package workspace

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

func cameraInFrame(w *Workspace, frame int) render.Camera {
	w.Frame = frame
	w.fillClock(new(plan.Values))
	return w.Camera
}

func TestCameraKeysAreUndoneSavedAndLoaded(t *testing.T) {
	doc := openWithoutDevice(t, "mesh")
	doc.BeginEdit("")
	doc.KeyCamera(render.Camera{Yaw: 0, Pitch: 0.5, Distance: 2})
	doc.Frame = 10
	doc.BeginEdit("")
	doc.KeyCamera(render.Camera{Yaw: 1, Pitch: 0.5, Distance: 4})
	halfway := render.Camera{Yaw: 0.5, Pitch: 0.5, Distance: 3}

	saved := doc.PipelineText()
	loaded, err := Load(LoadRequest{Text: saved})
	testkit.Must(t, err)
	if got := cameraInFrame(loaded, 5); got != halfway {
		t.Errorf("frame 5 has the camera %v, from:\n%s", got, saved)
	}
	if _, ok := doc.AsFlags(doc.ToFile()); ok {
		t.Error("flags are said to describe the keyframes")
	}

	doc.Undo()
	if doc.Camera.Distance != 2 || len(doc.CameraKeys()) != 1 {
		t.Errorf("after one undo the camera is %v, with the keys %v", doc.Camera, doc.CameraKeys())
	}
	doc.Undo()
	if doc.GraphChanged() {
		t.Errorf("after two undos the pipeline is:\n%s", doc.PipelineText())
	}

	held, err := Load(LoadRequest{Text: saved, Pipeline: Pipeline{Camera: []float64{3, 0, 9}}})
	testkit.Must(t, err)
	if got := cameraInFrame(held, 5); got.Distance != 9 {
		t.Errorf("with --camera, frame 5 has the camera %v", got)
	}
}

func TestABadCameraKeyNamesItsPlace(t *testing.T) {
	const text = "version = 1\ncamera_keys = [\n{ frame = 0, value = [0, 0, 3] },\n{ frame = 9, value = [0, 0] }]\n[[nodes]]\nkernel = 'mesh'"
	_, err := Load(LoadRequest{Text: text})
	if err == nil || !strings.Contains(err.Error(), ":4: camera_keys[2]") {
		t.Errorf("the error is %v", err)
	}
}
