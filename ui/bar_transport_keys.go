package ui

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/graph/keyframe"
)

const (
	keyLaneHeight   = 20
	maxKeyLanes     = 5 // Further lanes are reached by scrolling.
	summaryLaneID   = "all"
	easingCurveDots = 12
)

// timelineState is the part of the timeline that the commands and the other panels reach.
type timelineState struct {
	wanted   bool // The timeline is shown even for a still picture.
	expanded bool // Each animation has a lane, below the lane for all of them.
	selected keySelection
}

// keySelection names a keyframe on the timeline. Its zero value names none.
type keySelection struct {
	lane  string
	frame int
}

// keyLane is a row of the timeline, with the keyframes of one animation or of all.
type keyLane struct {
	id, label  string
	animations []animatedValue
}

func keyLanes(ctx *drawContext) (lanes []keyLane) {
	animations := animationsWithKeys(ctx)
	if len(animations) > 1 {
		lanes = append(lanes, keyLane{id: summaryLaneID, label: "All keyframes", animations: animations})
		if !ctx.timeline.expanded {
			return lanes
		}
	}
	for _, a := range animations {
		lanes = append(lanes, keyLane{id: a.id, label: a.label, animations: []animatedValue{a}})
	}
	return lanes
}

// deleteSelectedKey reports whether a keyframe was selected.
func deleteSelectedKey(ctx *drawContext) bool {
	selected := ctx.timeline.selected
	for _, lane := range keyLanes(ctx) {
		if lane.id == selected.lane {
			deleteKeysAt(lane.animations, selected.frame)
		}
	}
	return selected.lane != ""
}

// keyDrag is a keyframe that the mouse holds.
type keyDrag struct {
	from   int                       // The keyframe's frame when the drag began.
	before map[string]keyframe.Track // The tracks at that time, by the animations' IDs. So a key that is passed over survives.
}

// keyLaneEditor draws the lanes, and lets the user select, move and change keyframes.
type keyLaneEditor struct {
	drag keyDrag
}

func (e *keyLaneEditor) draw(ctx *drawContext, lanes []keyLane, axis frameAxis, height float32) {
	if imgui.IsMouseClickedBool(imgui.MouseButtonLeft) && !imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup) {
		ctx.timeline.selected = keySelection{} // A click on a keyframe selects it again below.
	}
	imgui.BeginChildStrV("lanes", imgui.Vec2{Y: height}, 0, 0)
	defer imgui.EndChild()

	top := imgui.CursorScreenPos()
	for i, lane := range lanes {
		imgui.PushIDStr(lane.id)
		corner := top.Add(imgui.Vec2{Y: float32(i) * ctx.px(keyLaneHeight)})
		drawLaneLabel(ctx, lane, corner, axis.left-corner.X)

		imgui.SetCursorScreenPos(imgui.Vec2{X: axis.left, Y: corner.Y})
		imgui.InvisibleButton("keys", imgui.Vec2{X: axis.width, Y: ctx.px(keyLaneHeight - 1)})
		drawLaneKeys(ctx, lane, axis)
		e.handleMouse(ctx, lane, axis)
		imgui.PopID()
	}
}

// drawLaneLabel draws a lane's name. A click on the name of the lane for all keyframes shows or hides the other lanes.
func drawLaneLabel(ctx *drawContext, lane keyLane, corner imgui.Vec2, width float32) {
	list := imgui.WindowDrawList()
	imgui.SetCursorScreenPos(corner)
	clicked := imgui.InvisibleButton("label", imgui.Vec2{X: width, Y: ctx.px(keyLaneHeight - 1)})
	list.AddTextVec2(corner.Add(ctx.xy(16, 2)), packColor(dimColor, 1), shortenText(lane.label, width-ctx.px(20)))
	if lane.id != summaryLaneID {
		tooltip(lane.label)
		return
	}

	tooltip("Show or hide a row for each control")
	direction := imgui.DirRight
	if ctx.timeline.expanded {
		direction = imgui.DirDown
	}
	imgui.InternalRenderArrowV(list, corner.Add(ctx.xy(0, 4)), packColor(dimColor, 1), direction, 0.7)
	if clicked {
		ctx.timeline.expanded = !ctx.timeline.expanded
	}
}

// drawLaneKeys draws over the last item.
func drawLaneKeys(ctx *drawContext, lane keyLane, axis frameAxis) {
	list := imgui.WindowDrawList()
	top := imgui.ItemRectMin().Y
	bottom := imgui.ItemRectMax().Y
	axis.drawBackground(ctx, top, bottom)
	if lane.id != summaryLaneID {
		drawEasings(ctx, lane.animations[0].keys, axis, top+ctx.px(3), bottom-ctx.px(3))
	}
	axis.drawPlayhead(ctx, top, bottom+ctx.px(1))

	for _, frame := range keyFrames(lane.animations) {
		icon := iconPainter{list: list, centre: imgui.Vec2{X: axis.x(frame), Y: (top + bottom) / 2}, unit: ctx.px(5), color: packColor(keyColor, 1)}
		if ctx.timeline.selected == (keySelection{lane.id, frame}) {
			icon.color = packColor(textColor, 1)
		}
		icon.diamond(true)
	}
}

// drawEasings draws a line between each two keys that shows the easing. It rises or falls with the value, or is level.
func drawEasings(ctx *drawContext, keys keyframe.Track, axis frameAxis, top, bottom float32) {
	for i := 1; i < len(keys); i++ {
		from := keys[i-1]
		to := keys[i]
		rise := float32(slices.Compare(to.Value, from.Value)) * (bottom - top)
		start := imgui.Vec2{X: axis.x(from.Frame), Y: (top + bottom + rise) / 2}
		width := axis.x(to.Frame) - start.X

		var path []imgui.Vec2
		for dot := range easingCurveDots + 1 {
			fraction := float64(dot) / easingCurveDots
			path = append(path, start.Add(imgui.Vec2{X: float32(fraction) * width, Y: -float32(to.Ease.Apply(fraction)) * rise}))
		}
		if to.Ease == keyframe.Step {
			path = append(path, start.Add(imgui.Vec2{X: width, Y: -rise}))
		}
		addPolyline(imgui.WindowDrawList(), path, packColor(keyColor, 0.55), ctx.px(1))
	}
}

// keyUnderMouse returns the frame of the lane's keyframe that is nearest to the mouse, if one is within reach.
func (lane keyLane) keyUnderMouse(ctx *drawContext, axis frameAxis) (frame int, found bool) {
	reach := ctx.px(7)
	for _, candidate := range keyFrames(lane.animations) {
		offset := axis.x(candidate) - imgui.MousePos().X
		if offset = max(offset, -offset); offset <= reach {
			frame = candidate
			reach = offset
			found = true
		}
	}
	return frame, found
}

// handleMouse must follow the lane's item. Beside the keyframes, the lane scrubs as the ruler does.
func (e *keyLaneEditor) handleMouse(ctx *drawContext, lane keyLane, axis frameAxis) {
	selected := &ctx.timeline.selected
	frame, onKey := lane.keyUnderMouse(ctx, axis)
	switch {
	case onKey && imgui.IsItemActivated():
		*selected = keySelection{lane.id, frame}
		e.drag = keyDrag{from: frame, before: map[string]keyframe.Track{}}
		for _, a := range lane.animations {
			e.drag.before[a.id] = a.keys
		}
	case onKey && imgui.IsItemClickedV(imgui.MouseButtonRight):
		*selected = keySelection{lane.id, frame}
		imgui.OpenPopupStr("key")
	case imgui.IsItemActive() && selected.lane != lane.id:
		axis.scrub(ctx)
	case imgui.IsItemActive() && mouseDragged():
		e.moveKey(ctx, lane, axis.frameAt(imgui.MousePos().X))
	case imgui.IsItemDeactivated() && selected.lane == lane.id && !mouseDragged():
		goToFrame(ctx, selected.frame)
	case onKey && !imgui.IsItemActive():
		tooltip(fmt.Sprintf("Frame %d. Drag to move it, or right-click for its easing", frame))
	}
	popup("key", func() { drawKeyMenu(lane.animations, selected.frame) })
}

func (e *keyLaneEditor) moveKey(ctx *drawContext, lane keyLane, to int) {
	imgui.SetTooltip(fmt.Sprint("Frame ", to))
	if to == ctx.timeline.selected.frame {
		return
	}
	ctx.timeline.selected.frame = to
	for _, a := range lane.animations {
		if _, found := e.drag.before[a.id].Find(e.drag.from); found {
			a.setKeys(e.drag.before[a.id].WithKeyMoved(e.drag.from, to))
		}
	}
}
