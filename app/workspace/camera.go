package workspace

import (
	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/render"
)

// CameraKeys returns the camera's keyframes, or nil if the camera stands still. Each value is a yaw, a pitch and a distance.
// The caller must not change the track.
func (w *Workspace) CameraKeys() keyframe.Track { return w.cameraKeys }

// SetCameraKeys replaces the camera's keyframes. Without any, the camera stays where it is.
func (w *Workspace) SetCameraKeys(keys keyframe.Track) {
	w.cameraKeys = nil
	if len(keys) > 0 {
		w.cameraKeys = keys
	}
	w.animateCamera()
}

// KeyCamera sets a keyframe for the camera at the current frame.
func (w *Workspace) KeyCamera(camera render.Camera) {
	w.SetCameraKeys(w.cameraKeys.WithValue(w.Frame, CameraValues(camera)))
}

// CameraValues returns a camera as a keyframe or a pipeline file holds it.
func CameraValues(c render.Camera) []float64 { return []float64{c.Yaw, c.Pitch, c.Distance} }

func cameraFromValues(values []float64) render.Camera {
	return render.Camera{Yaw: values[0], Pitch: values[1], Distance: values[2]}
}

// animateCamera moves the camera to where its keyframes have it in the current frame.
func (w *Workspace) animateCamera() {
	if w.cameraKeys == nil {
		return
	}
	var values [3]float64
	w.cameraKeys.At(w.Frame, values[:])
	w.Camera = cameraFromValues(values[:])
}

// loadCamera takes the camera from --camera, which holds it still, or else from the file.
func (w *Workspace) loadCamera(file *pipelinefile.Document) {
	switch {
	case w.Requested.Camera != nil:
		w.Camera = cameraFromValues(w.Requested.Camera)
	case file.CameraKeys != nil:
		w.SetCameraKeys(file.CameraKeys)
	case file.Camera != nil:
		w.Camera = cameraFromValues(file.Camera)
	default:
		w.Camera = render.DefaultCamera()
	}
}
