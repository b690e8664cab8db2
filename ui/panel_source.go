package ui

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/lang/replay"
)

// sourcePanel is the source editor. It has a tab for each of the editor's buffers.
type sourcePanel struct {
	views map[*editor.Buffer]*textView

	current         *editor.Buffer // The buffer whose tab is selected, or nil.
	toSelect        *editor.Buffer // The buffer whose tab is to be selected, or nil.
	toSelectForLine bool           // That tab was asked for to show a line, which outranks the tab of the viewed node.
	viewedBuffer    *editor.Buffer // The buffer of the node that was viewed at the last draw.

	wantsKeyboard bool // The text is to get the keyboard.
	hasKeyboard   bool // The text has the keyboard in this layout.

	lastView *textView // The widget that was drawn last.
	search   searchBar
	names    nameIndex
	popups   completionPopups

	probe     sourceProbe
	condition conditionField
	jumps     int // The stepper's count of jumps when its line was last shown.
}

// viewOf returns a buffer's text widget, and creates the widget on first use.
func (p *sourcePanel) viewOf(buffer *editor.Buffer) *textView {
	if p.views == nil {
		p.views = map[*editor.Buffer]*textView{}
	}
	if p.views[buffer] == nil {
		p.views[buffer] = newTextView(buffer)
	}
	return p.views[buffer]
}

// dropClosedBuffers forgets every buffer that is not in the list, and frees that buffer's widget.
func (p *sourcePanel) dropClosedBuffers(open []*editor.Buffer) {
	for buffer, view := range p.views {
		if !slices.Contains(open, buffer) {
			view.Destroy()
			delete(p.views, buffer)
		}
	}
	if !slices.Contains(open, p.current) {
		p.current = nil
	}
	if !slices.Contains(open, p.toSelect) {
		p.toSelect = nil
	}
}

// goTo implements shell.goToSource.
func (p *sourcePanel) goTo(ctx *drawContext, buffer *editor.Buffer, line, column int) {
	if buffer == nil {
		return
	}
	ctx.showPanel(sourcePanelName)
	p.toSelect = buffer
	p.toSelectForLine = true
	p.wantsKeyboard = true
	if line > 0 {
		p.viewOf(buffer).moveCursor(line, column)
	}
}

// showPlace implements shell.showPlace.
func (p *sourcePanel) showPlace(ctx *drawContext, place replay.Place) {
	file, found := ctx.viewer.Debugger.FileAt(place.Path)
	if !found {
		return
	}
	buffer := ctx.viewer.Editor.Open(file) // The headers of a built-in have no tab until now.
	ctx.showPanel(sourcePanelName)
	p.toSelect = buffer
	p.toSelectForLine = true

	view := p.viewOf(buffer)
	view.built.update(ctx.viewer.Debugger, buffer)
	p.probe.ignorePointer()
	view.showLine(view.built.line(place))
}

// followStep shows the current step's line whenever the user has gone to a step.
func (p *sourcePanel) followStep(ctx *drawContext) {
	stepper := ctx.viewer.Debugger.Stepper
	if record := stepper.Record(); record != nil && stepper.Jumps() != p.jumps {
		p.jumps = stepper.Jumps()
		p.showPlace(ctx, record.Steps[stepper.Position()].Place)
	}
}

// goToNextMark goes to the first marked line after the cursor. The search goes on through the other buffers, and wraps
// around to the start of the current buffer.
func (p *sourcePanel) goToNextMark(ctx *drawContext) {
	buffers := ctx.viewer.Editor.Buffers()
	if len(buffers) == 0 {
		return
	}

	start := max(slices.Index(buffers, p.current), 0)
	cursorLine, _ := p.viewOf(buffers[start]).cursor()
	for i := range len(buffers) + 1 {
		buffer := buffers[(start+i)%len(buffers)]
		marks := marksIn(ctx.messages, buffer)
		slices.SortStableFunc(marks, func(a, b mark) int { return a.Line - b.Line })
		for _, m := range marks {
			if i > 0 || m.Line > cursorLine {
				p.goTo(ctx, buffer, m.Line, m.Column)
				return
			}
		}
	}
}

func (p *sourcePanel) openSearch(ctx *drawContext, replaces bool) {
	ctx.showPanel(sourcePanelName)
	p.search.open(p.views[p.current], replaces)
}

func (p *sourcePanel) draw(ctx *drawContext) {
	buffers := ctx.viewer.Editor.Buffers()
	p.followViewedNode(ctx, buffers)
	p.dropClosedBuffers(buffers)

	hasKernel := func(node *workspace.Node) bool { return node.Kernel != nil }
	if len(buffers) == 0 && slices.ContainsFunc(ctx.viewer.Document.Nodes, hasKernel) {
		drawStrip(ctx, "compiled", noteFill, func() {
			wrappedText(dimColor, "SPIR-V has no text to edit. It reloads when its file changes.")
		})
		return
	}

	if imgui.BeginTabBarV("sheets", imgui.TabBarFlagsFittingPolicyShrink) {
		for _, buffer := range buffers {
			p.drawTab(ctx, buffer)
		}
		imgui.EndTabBar()
	}
	buffer := p.current
	if buffer == nil {
		return
	}
	removeItemSpacing()

	switch {
	case buffer.Conflict:
		drawStrip(ctx, "conflict", warningFill, func() { drawConflictNotice(ctx, buffer) })
	case buffer.ReadOnly:
		drawStrip(ctx, "built-in", noteFill, func() { drawBuiltInNotice(ctx, buffer) })
	}
	if p.search.isOpen {
		drawStrip(ctx, "find", noteFill, func() {
			if closed := p.search.draw(p.viewOf(buffer), buffer.ReadOnly); closed {
				p.wantsKeyboard = true
			}
		})
	}
	if p.condition.isOpen {
		drawStrip(ctx, "condition", noteFill, func() { p.condition.draw(ctx) })
	}
	p.drawText(ctx, buffer)
}

// followViewedNode selects the tab of the viewed node's source whenever that source changes to another buffer.
func (p *sourcePanel) followViewedNode(ctx *drawContext, buffers []*editor.Buffer) {
	for _, box := range ctx.viewer.Boxes() {
		if !box.Viewed || box.Node == nil {
			continue
		}
		buffer := ctx.viewer.Reloader.BufferOf(box.Node)
		if buffer == p.viewedBuffer {
			continue
		}
		p.viewedBuffer = buffer

		// At the start, the user's own file is shown in preference to a built-in.
		keepOwnFile := p.current == nil && buffer != nil && buffer.ReadOnly && !buffers[0].ReadOnly
		// A click on a finding views its node, and has asked for the tab of its line already.
		goingToLine := p.toSelectForLine && p.toSelect != nil
		if !keepOwnFile && !goingToLine {
			p.toSelect = buffer
			p.toSelectForLine = false
		}
	}
}

func (p *sourcePanel) drawTab(ctx *drawContext, buffer *editor.Buffer) {
	name := filepath.Base(buffer.Path)
	if buffer.Unsaved() {
		name += " •"
	}
	color := textColor
	if marks := marksIn(ctx.messages, buffer); len(marks) > 0 {
		color = marks[0].color
	} else if buffer != p.current {
		color = dimColor
	}
	flags := imgui.TabItemFlagsNoTooltip
	if buffer == p.toSelect {
		flags |= imgui.TabItemFlagsSetSelected
	}

	// The tab has no label, and the name is drawn over it, since a label would hide whatever follows a ## in the name.
	padding := imgui.CurrentStyle().FramePadding()
	imgui.SetNextItemWidth(textWidth(name) + 2*padding.X)
	imgui.PushStyleColorVec4(imgui.ColTabSelected, editorFill)
	selected := imgui.BeginTabItemV(fmt.Sprintf("###%p", buffer), nil, flags)
	imgui.PushStyleColorVec4(imgui.ColText, color)
	addClippedText(imgui.WindowDrawList(), imgui.ItemRectMin().Add(padding), imgui.ItemRectSize().X-2*padding.X+1, name)
	imgui.PopStyleColorV(2)
	if name != buffer.Path {
		tooltip(buffer.Path)
	}

	if selected {
		p.current = buffer
		if buffer == p.toSelect {
			p.toSelect = nil
		}
		imgui.EndTabItem()
	}
}
