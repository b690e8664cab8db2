package ui

import (
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/workspace"
)

// controlsPanel shows the controls of every node, under the name of that node.
type controlsPanel struct {
	sliders sliders
	fields  textFields
	pending pendingValue

	contentTop       float32 // Where the first node is in the window, even if it is scrolled out of sight.
	selectionChanges int     // The selection's count of changes when the panel last scrolled to the selected node.
}

func (p *controlsPanel) draw(ctx *drawContext) {
	p.contentTop = imgui.CursorScreenPos().Y
	drawRoleMenus(ctx, &p.fields)
	boxes := ctx.viewer.Boxes()
	if len(boxes) == 0 {
		wrappedText(dimColor, "The controls come once the kernels have built.")
		return
	}
	p.drawPublished(ctx)
	for _, box := range boxes {
		if box.Node != nil {
			imgui.PushIDInt(int32(box.Node.ID()))
			p.drawSection(ctx, box)
			imgui.PopID()
		}
	}
	if ctx.viewer.Document.HasScene() {
		drawCameraRow(ctx)
	}

	if imgui.ButtonV("Add a node…", imgui.Vec2{X: -1}) {
		askForNode(ctx)
	}
}

// drawSection draws a node. If the node is selected, it gets a background, and the panel scrolls to it once it has its controls.
func (p *controlsPanel) drawSection(ctx *drawContext, box app.Box) {
	margin := ctx.px(4)
	top := imgui.CursorScreenPos().Y - margin
	if box.Node == ctx.selection.active() && p.selectionChanges != ctx.selection.changes {
		imgui.SetScrollYFloat(imgui.CursorScreenPos().Y - p.contentTop)
		if !ctx.viewer.Reloader.Building(box.Node) {
			p.selectionChanges = ctx.selection.changes
		}
	}

	list := imgui.WindowDrawList()
	list.ChannelsSplit(2) // The background's height is known only after the controls.
	list.ChannelsSetCurrent(1)
	p.drawNode(ctx, box)
	list.ChannelsSetCurrent(0)
	if ctx.selection.has(box.Node) {
		from := imgui.Vec2{X: imgui.WindowPos().X, Y: top}
		bottom := imgui.CursorScreenPos().Y + margin
		list.AddRectFilled(from, imgui.Vec2{X: from.X + imgui.WindowWidth(), Y: bottom}, packColor(selectedFill, 1))
		list.AddRectFilled(from, imgui.Vec2{X: from.X + ctx.px(3), Y: bottom}, packColor(accentColor, 1))
	}
	list.ChannelsMerge()
	imgui.Spacing()
	imgui.Separator()
}

func (p *controlsPanel) drawNode(ctx *drawContext, box app.Box) {
	graph := ctx.viewer.Graph
	node := box.Node
	runs := !box.Bypassed
	if imgui.Checkbox("##runs", &runs) {
		graph.SetBypassed(node, !runs)
	}
	tooltip("Untick to bypass this node")
	imgui.SameLine()
	p.drawName(ctx, box)
	imgui.SameLine()
	p.drawKernelChoice(ctx, node)
	imgui.SameLine()
	if iconButton("remove", closeIcon, "Take this node out of the graph") {
		graph.Remove(node)
	}

	if node.Kernel != nil && runs {
		if node.IsShader() {
			drawShaderAPI(ctx, node)
		}
		for i := range node.Kernel.Controls {
			p.drawControl(ctx, node, i)
		}
		for i, option := range node.Kernel.Options {
			if !node.Kernel.IsPlaceholder(option) {
				p.drawOption(ctx, node, i)
			}
		}
	}
}

// drawName draws a node's name as a heading. A click on it does what a click on the node in the graph does.
func (p *controlsPanel) drawName(ctx *drawContext, box app.Box) {
	imgui.PushFont(ctx.headingFont, 0)
	room := widthBesideIcon()
	width := max(min(max(textWidth(box.Name), room*0.4), room*0.58), 1)
	at := imgui.CursorScreenPos().Add(imgui.Vec2{Y: imgui.CurrentStyle().FramePadding().Y})
	imgui.WindowDrawList().AddTextVec2(at, packColor(textColor, 1), shortenText(box.Name, width))
	imgui.PopFont()

	if imgui.InvisibleButton("name", imgui.Vec2{X: width, Y: imgui.FrameHeight()}) {
		clickBox(ctx, box)
		p.selectionChanges = ctx.selection.changes // The node is in sight already.
	}
	tooltip(box.Name + "\nClick to select and view this node")
}

// drawCameraRow draws where the camera is, and the button for its keyframes.
func drawCameraRow(ctx *drawContext) {
	camera := ctx.viewer.Document.Camera
	keyX := imgui.CursorPosX() + widthBesideIcon() - imgui.FrameHeight()
	ctx.rowLabel("Camera")
	plainText(fmt.Sprintf("%.2f, %.2f, %.3g", camera.Yaw, camera.Pitch, camera.Distance))
	tooltip("Yaw, pitch and distance. Drag the picture to turn the camera, and turn the wheel to move it")
	imgui.SameLineV(keyX, 0)
	drawKeyButton(ctx, cameraAnimation(ctx))
	imgui.Spacing()
	imgui.Separator()
}

func (*controlsPanel) drawKernelChoice(ctx *drawContext, node *workspace.Node) {
	graph := ctx.viewer.Graph
	choices := slices.Concat(ctx.viewer.Reloader.Choices(), []string{"From a file…"})
	picked := dropDown("kernel", node.Ref, choices, widthBesideIcon())

	switch {
	case picked == len(choices)-1:
		askForKernelOrPipeline(ctx, func(path string) { graph.SetKernel(node, path) })
	case picked >= 0:
		graph.SetKernel(node, choices[picked])
	}
	if node.Kernel != nil {
		tooltip(node.Kernel.Help)
	}
}

// drawShaderAPI says which API runs a shader node, and lets the user choose the API for all shaders.
func drawShaderAPI(ctx *drawContext, node *workspace.Node) {
	apis := []workspace.ShaderAPI{workspace.AutoShaders, workspace.GLShaders, workspace.OpenCLShaders}
	choices := []string{"Choose for each shader", "All shaders on GL", "All shaders on OpenCL"}
	shown := node.Shader.API.Title()
	if ctx.viewer.ShaderAPI == workspace.AutoShaders {
		shown += " (auto)"
	}

	ctx.rowLabel("Runs on")
	if picked := dropDown("api", shown, choices, widthBesideIcon()); picked >= 0 {
		ctx.viewer.ShaderAPI = apis[picked]
	}
	tooltip(node.DescribeShader().String())
}
