package session

import "example.com/kernelscope/internal/graph/keyframe"

// ToggleCameraKey removes the camera's keyframe at the current frame, or sets one there if there is none.
func (g *GraphEditor) ToggleCameraKey() {
	doc := g.deps.Document
	g.deps.Player.Play(false)
	g.edit(func() {
		if _, found := doc.CameraKeys().Find(doc.Frame); found {
			doc.SetCameraKeys(doc.CameraKeys().Without(doc.Frame))
		} else {
			doc.KeyCamera(doc.Camera)
		}
	})
}

// SetCameraKeys replaces the camera's keyframes, as when one is moved, removed or given another easing. Calls are one step of
// the history, until EndGesture.
func (g *GraphEditor) SetCameraKeys(keys keyframe.Track) {
	doc := g.deps.Document
	if !doc.Bound() {
		return
	}
	doc.BeginEdit(keysGesture)
	doc.SetCameraKeys(keys)
	g.deps.Player.InvalidatePlan()
}
