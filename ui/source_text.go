package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
)

// drawText draws a buffer's text, and passes the user's edits on to the editor.
func (p *sourcePanel) drawText(ctx *drawContext, buffer *editor.Buffer) {
	view := p.viewOf(buffer)
	view.built.update(ctx.viewer.Debugger, buffer)
	ctx.pushCodeFont()
	defer imgui.PopFont()
	margin, hasMargin := view.reserveMargin(ctx)

	takesKeyboard := p.wantsKeyboard && p.toSelect == nil
	if takesKeyboard {
		p.wantsKeyboard = false
		imgui.SetNextWindowFocus()
	}
	if view != p.lastView || view.revision != buffer.Revision {
		p.popups.close()
	}
	p.lastView = view
	p.popups.handleKeys(view)
	typed := imgui.CurrentIO().InputQueueCharacters().Size > 0

	// If the mouse is moving, the character of the shortcut that has led here arrives one layout after its key.
	view.SetReadOnlyEnabled(buffer.ReadOnly || takesKeyboard)
	var grid textGrid
	ctrlClicked := false
	p.hasKeyboard, grid = view.draw(buffer, func(grid textGrid) {
		ctrlClicked = imgui.IsWindowHovered() && imgui.CurrentIO().KeyCtrl() && imgui.IsMouseReleased(imgui.MouseButtonLeft) && !mouseDragged()
		p.drawOverText(ctx, buffer, grid)
	})
	view.SetReadOnlyEnabled(buffer.ReadOnly)
	if hasMargin {
		margin.draw(ctx, view, grid, &p.condition)
	}

	if p.hasKeyboard {
		// Without this, the keys and the characters that arrive within one layout would lose their order.
		imgui.CurrentContext().SetWantTextInputNextFrame(1)
		if keyPressed(imgui.KeyEscape) && !takesKeyboard { // The same press may just have closed a field.
			ctx.focusPicture()
		}
	}
	edited := p.passOnEdit(ctx, buffer)
	p.drawPopups(ctx, buffer, grid, typed && edited)
	if ctrlClicked {
		p.goToDefinition(ctx, view.offsetAt(grid.cellAt(imgui.MousePos())))
	}
}

// drawOverText draws the matches, the debugger's values, the marks and the probe, in the widget's own window.
func (p *sourcePanel) drawOverText(ctx *drawContext, buffer *editor.Buffer, grid textGrid) {
	view := p.viewOf(buffer)
	p.search.markMatches(view, grid)
	marks := marksIn(ctx.messages, buffer)
	steps := view.drawSteps(ctx, grid, marks)
	view.drawMarks(&ctx.theme, grid, marks, steps.linesWithValues)
	if view.built.isBuilt {
		pointed := view.expressionAt(grid.cellAt(imgui.MousePos()))
		if steps.pointerOnValues {
			pointed.text = ""
		}
		p.probe.draw(ctx, view, pointed, &p.condition)
	}
}

// passOnEdit gives the editor the widget's text, and reports whether that has changed.
func (p *sourcePanel) passOnEdit(ctx *drawContext, buffer *editor.Buffer) bool {
	text, edited := p.viewOf(buffer).takeEdit()
	if edited {
		ctx.viewer.Editor.Edit(buffer, text)
		p.probe.ignorePointer()
	}
	return edited
}

func (p *sourcePanel) askForCompletion(ctx *drawContext) {
	p.goTo(ctx, p.current, 0, 0)
	p.popups.ask()
}

// drawPopups draws the completions and the signature. typed means that the user has just typed a character.
func (p *sourcePanel) drawPopups(ctx *drawContext, buffer *editor.Buffer, grid textGrid, typed bool) {
	if !p.hasKeyboard && !p.wantsKeyboard && !p.popups.isHovered {
		p.popups.close()
		return
	}
	if p.names.program == nil {
		p.names.programOf(ctx, buffer) // The library is then loaded by the time that it is needed.
	}
	if !typed && !p.popups.isTyping && !p.popups.isShown() {
		return
	}

	view := p.viewOf(buffer)
	p.popups.update(p.names.programOf(ctx, buffer), min(view.cursorOffset(), len(buffer.Text)), typed)
	if p.popups.draw(view, grid) {
		p.wantsKeyboard = true
		p.passOnEdit(ctx, buffer)
	}
}
