package playback

import (
	"fmt"
	"math"

	"example.com/kernelscope/render"
)

// Navigator applies the mouse moves that change the result itself: those of the camera, and those that kernels read.
type Navigator struct{ player *Player }

// NewNavigator returns a navigator for the player's document.
func NewNavigator(player *Player) *Navigator { return &Navigator{player} }

// Reset shows the whole picture, and puts the camera back where it started, unless it has keyframes.
func (n *Navigator) Reset() {
	n.player.deps.Viewport.Fit()
	if n.player.deps.Document.CameraKeys() == nil {
		n.moveCamera(render.DefaultCamera())
	}
}

// Orbit turns the camera about the scene. The angles are in radians.
func (n *Navigator) Orbit(yaw, pitch float64) {
	camera := n.player.deps.Document.Camera
	camera.Yaw += yaw
	camera.Pitch = min(max(camera.Pitch+pitch, -math.Pi/2), math.Pi/2)
	n.moveCamera(camera)
}

// Dolly multiplies the camera's distance from the scene.
func (n *Navigator) Dolly(factor float64) {
	camera := n.player.deps.Document.Camera
	camera.Distance = min(max(camera.Distance*factor, 1e-2), 1e4)
	n.moveCamera(camera)
}

// moveCamera moves a camera that has keyframes by setting the current frame's keyframe. It pauses first, so that one drag
// sets one keyframe.
func (n *Navigator) moveCamera(to render.Camera) {
	doc := n.player.deps.Document
	if to == doc.Camera || !doc.ShowsScene() {
		return
	}

	doc.Camera = to
	if doc.CameraKeys() != nil {
		n.player.Play(false)
		doc.BeginEdit(fmt.Sprint("camera at ", doc.Frame))
		doc.KeyCamera(to)
	}
	n.player.request(redrawScene)
}

// SetMouse tells the kernels where the pointer is, given in window pixels, and whether its button is down.
func (n *Navigator) SetMouse(x, y float64, down bool) {
	doc := n.player.deps.Document
	onlyHovers := !down && !n.player.usesHover()
	if !n.player.UsesMouse() || onlyHovers && doc.Mouse[2] == 0 {
		return
	}

	before := doc.Mouse
	if onlyHovers { // The pointer stays where the drag ended, which is also what a saved pipeline must have.
		doc.SetMouse(doc.Mouse[0], doc.Mouse[1], false)
	} else {
		at := n.player.deps.Viewport.Placement()
		doc.SetMouse((x-at.X)/at.Zoom, (y-at.Y)/at.Zoom, down)
	}
	if doc.Mouse != before {
		n.player.ValuesChanged()
	}
}
