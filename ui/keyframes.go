package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/keyframe"
)

// animatedValue is something that takes keyframes: a control, or the camera.
type animatedValue struct {
	id      string
	label   string
	keys    keyframe.Track
	refusal string // Why it cannot have keyframes. It is empty if it can.

	setKeys   func(keyframe.Track)
	toggleKey func() // Sets or removes the keyframe at the current frame.
}

func controlAnimation(ctx *drawContext, node *workspace.Node, control int) animatedValue {
	name := node.Kernel.Controls[control].Name
	a := animatedValue{
		id:        fmt.Sprint(node.ID(), ".", name),
		label:     strings.TrimPrefix(node.Name()+"."+name, "."),
		keys:      node.Keys(control),
		setKeys:   func(keys keyframe.Track) { ctx.viewer.Graph.SetKeys(node, control, keys) },
		toggleKey: func() { ctx.viewer.Graph.ToggleKey(node, control) },
	}
	if a.keys == nil && !node.CanHaveKeys(control) {
		a.refusal = "This control cannot have keyframes, because the size of a pass or a buffer depends on it"
	}
	return a
}

func cameraAnimation(ctx *drawContext) animatedValue {
	graph := ctx.viewer.Graph
	return animatedValue{
		id: "camera", label: "Camera", keys: ctx.viewer.Document.CameraKeys(),
		setKeys: graph.SetCameraKeys, toggleKey: graph.ToggleCameraKey,
	}
}

// animationsWithKeys lists everything that has keyframes.
func animationsWithKeys(ctx *drawContext) (animations []animatedValue) {
	for _, node := range ctx.viewer.Document.NodesWithControls() {
		for control := range node.Values {
			if node.Keys(control) != nil {
				animations = append(animations, controlAnimation(ctx, node, control))
			}
		}
	}
	if camera := cameraAnimation(ctx); camera.keys != nil {
		animations = append(animations, camera)
	}
	return animations
}

func (a animatedValue) hasKeyAt(frame int) bool {
	_, found := a.keys.Find(frame)
	return found
}

// drawKeyButton draws the diamond that sets or removes a keyframe. It is grey without keyframes, a green outline between
// keyframes, and filled on a keyframe.
func drawKeyButton(ctx *drawContext, a animatedValue) {
	frame := ctx.viewer.Document.Frame
	help := "Set a keyframe at frame %d"
	if a.hasKeyAt(frame) {
		help = "Remove the keyframe at frame %d"
	}
	help = fmt.Sprintf(help, frame)
	color := keyColor
	if a.keys == nil {
		color = dimColor
	} else {
		help += ". Right-click for more"
	}

	icon := func(p iconPainter) {
		p.color = imgui.ColorU32Vec4(color)
		p.diamond(a.hasKeyAt(frame))
	}
	imgui.BeginDisabledV(a.refusal != "")
	pressed := iconButton("key", icon, cmp.Or(a.refusal, help))
	imgui.EndDisabled()
	if pressed {
		a.toggleKey()
		ctx.timeline.wanted = true
		ctx.timeline.expanded = true
	}

	if imgui.IsItemClickedV(imgui.MouseButtonRight) && a.keys != nil {
		imgui.OpenPopupStr("keys")
	}
	popup("keys", func() {
		if a.hasKeyAt(frame) {
			drawKeyMenu([]animatedValue{a}, frame)
		}
		if imgui.MenuItemBool("Delete all its keyframes") {
			a.setKeys(nil)
		}
	})
}

// drawKeyMenu draws the menu entries for the keyframes that some animations have at a frame.
func drawKeyMenu(animations []animatedValue, frame int) {
	coloredText(dimColor, fmt.Sprintf("Easing into frame %d", frame))
	for _, choice := range []struct {
		name string
		ease keyframe.Easing
	}{{"Linear", keyframe.Linear}, {"Smooth", keyframe.Smooth}, {"Step", keyframe.Step}} {
		differs := func(a animatedValue) bool {
			index, found := a.keys.Find(frame)
			return found && a.keys[index].Ease != choice.ease
		}
		if imgui.MenuItemBoolV(choice.name, "", !slices.ContainsFunc(animations, differs), true) {
			editKeysAt(animations, frame, func(keys keyframe.Track) keyframe.Track { return keys.WithEasing(frame, choice.ease) })
		}
	}
	imgui.Separator()
	if imgui.MenuItemBool("Delete the keyframe") {
		deleteKeysAt(animations, frame)
	}
}

// editKeysAt changes the keyframes of each animation that has one at a frame.
func editKeysAt(animations []animatedValue, frame int, change func(keyframe.Track) keyframe.Track) {
	for _, a := range animations {
		if a.hasKeyAt(frame) {
			a.setKeys(change(a.keys))
		}
	}
}

func deleteKeysAt(animations []animatedValue, frame int) {
	editKeysAt(animations, frame, func(keys keyframe.Track) keyframe.Track { return keys.Without(frame) })
}

// keyFrames returns the frames at which any of the animations has a keyframe, in order.
func keyFrames(animations []animatedValue) (frames []int) {
	for _, a := range animations {
		for _, key := range a.keys {
			frames = append(frames, key.Frame)
		}
	}
	slices.Sort(frames)
	return slices.Compact(frames)
}

// goToKey goes to the next keyframe if the direction is 1, and to the previous keyframe if it is -1.
func goToKey(ctx *drawContext, direction int) {
	frames := keyFrames(animationsWithKeys(ctx))
	if direction < 0 {
		slices.Reverse(frames)
	}
	if i := slices.IndexFunc(frames, func(frame int) bool { return (frame-ctx.viewer.Document.Frame)*direction > 0 }); i >= 0 {
		goToFrame(ctx, frames[i])
	}
}

func goToFrame(ctx *drawContext, frame int) {
	ctx.viewer.Player.Play(false)
	ctx.viewer.Player.Seek(frame)
}
