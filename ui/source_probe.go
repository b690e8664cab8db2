package ui

import (
	"cmp"
	"strings"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/ui/highlight"
)

const (
	// probeDelay is how long a selection or the pointer must rest before its expression is shown. Each probe takes a build.
	probeDelay = 450 * time.Millisecond

	sourceMenuID = "source menu"
)

// sourceExpression is a piece of the source, with the line that gives it its scope.
type sourceExpression struct {
	text  string
	place replay.Place
}

// debouncedExpression tells when an expression has stayed the same for probeDelay.
type debouncedExpression struct {
	sourceExpression
	since    time.Time
	reported bool
}

// update takes the expression of this layout, which may be empty. It returns true once, when the expression has rested.
func (r *debouncedExpression) update(ctx *drawContext, expression sourceExpression) bool {
	if expression != r.sourceExpression {
		*r = debouncedExpression{sourceExpression: expression, since: time.Now()}
	}
	if r.text == "" || r.reported {
		return false
	}
	if wait := probeDelay - time.Since(r.since); wait > 0 {
		ctx.viewer.Loop.DrawIn(wait)
		return false
	}
	r.reported = true
	return true
}

// sourceProbe turns the selection and the pointer in the source into probes, and draws the source's context menu.
type sourceProbe struct {
	selected, hovered debouncedExpression
	hoveredNow        sourceExpression // The variable under the pointer in this layout.
	parkedAt          imgui.Vec2       // Where the pointer was when the text last moved under it.
	inMenu            sourceExpression // What the context menu is about. Its text may be empty.
}

// draw runs in the text's own window. pointed is the variable at the pointer's position.
func (p *sourceProbe) draw(ctx *drawContext, v *textView, pointed sourceExpression, condition *conditionField) {
	session := ctx.viewer.Debugger
	if imgui.IsWindowHovered() && imgui.IsMouseReleased(imgui.MouseButtonRight) {
		p.inMenu = pointed
		if selected := v.selectedExpression(); selected.text != "" && selected.place == pointed.place {
			p.inMenu = selected
		}
		imgui.OpenPopupStr(sourceMenuID)
	}
	p.drawMenu(ctx, condition)
	if !session.On() || imgui.IsAnyMouseDown() {
		return
	}

	selected := v.selectedExpression()
	rested := p.selected.update(ctx, selected)
	if rested && imgui.IsWindowFocused() && highlight.IsExpression(v.path, selected.text) {
		session.Probe.Show(selected.text, selected.place)
	}
	// The pointer is still on the selection's line after a drag.
	if imgui.IsWindowHovered() && pointed.text != "" && pointed.place != selected.place && imgui.MousePos() != p.parkedAt {
		p.hoveredNow = pointed
		drawVariableTooltip(ctx, pointed)
	}
}

// ignorePointer keeps a step or an edit from previewing whatever comes under the pointer, until the pointer moves.
func (p *sourceProbe) ignorePointer() { p.parkedAt = imgui.MousePos() }

// updatePreview shows the variable on which the pointer rests. It is called in every layout, even if the source is hidden.
func (p *sourceProbe) updatePreview(ctx *drawContext) {
	probe := ctx.viewer.Debugger.Probe
	if p.hoveredNow != p.hovered.sourceExpression {
		probe.EndPreview()
	}
	// A preview would close an intermediate picture for good, since the two share a texture.
	if p.hovered.update(ctx, p.hoveredNow) && !ctx.viewer.Intermediates.WantsPicture() {
		probe.Preview(p.hovered.text, p.hovered.place)
	}
	p.hoveredNow = sourceExpression{}
}

// drawVariableTooltip shows a variable's value at the current step, if the variable is in scope there.
func drawVariableTooltip(ctx *drawContext, variable sourceExpression) {
	session := ctx.viewer.Debugger
	value, found := session.Stepper.ValueAt(variable.text, variable.place)
	problem := session.Probe.PreviewProblem()
	if !found && problem == nil || !imgui.BeginTooltip() {
		return
	}
	imgui.PushTextWrapPosV(36 * imgui.FontSize())
	if found {
		plainText(variable.text + " = " + value.String())
	}
	if problem != nil {
		firstLine, _, _ := strings.Cut(problem.Error(), "\n")
		coloredText(dimColor, "No picture: "+firstLine)
	}
	imgui.PopTextWrapPos()
	imgui.EndTooltip()
}

func (p *sourceProbe) drawMenu(ctx *drawContext, condition *conditionField) {
	session := ctx.viewer.Debugger
	text := p.inMenu.text
	place := p.inMenu.place
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, ctx.xy(10, 8))
	defer imgui.PopStyleVar()

	popup(sourceMenuID, func() {
		imgui.PushFont(ctx.textFont, textFontSize)
		defer imgui.PopFont()
		if text != "" {
			coloredText(dimColor, cutToLength(text, 40))
		}
		if imgui.MenuItemBoolV("Show as a picture", "Ctrl+P", false, text != "") {
			session.Probe.Show(text, place)
		}
		if imgui.MenuItemBoolV("Watch", "", false, text != "" && session.On()) {
			session.Watches.Add(text, place)
		}
		imgui.Separator()
		if imgui.MenuItemBoolV("Run to this line", "Ctrl+F10", false, session.Stepper.Record() != nil) {
			session.Stepper.RunTo(place)
		}
		_, hasBreakpoint := session.Breakpoints.At(place)
		if imgui.MenuItemBoolV("Breakpoint", "F9", hasBreakpoint, true) {
			session.Breakpoints.Toggle(place)
		}
		if imgui.MenuItemBoolV("Breakpoint with a condition…", "Shift+F9", false, true) {
			condition.open(ctx, place)
		}
	})
}

// expressionAt returns the variable in a cell of the text. The line counts from 1, and the column from 0.
func (v *textView) expressionAt(line, column int) sourceExpression {
	if line < 1 || line > len(v.syntax) {
		return sourceExpression{place: v.built.place(min(max(line, 1), len(v.syntax)))}
	}
	return sourceExpression{highlight.VariableAt(v.lineText(line), v.syntax[line-1], column), v.built.place(line)}
}

// selectedExpression returns the selected text on one line. Its place is the cursor's line.
func (v *textView) selectedExpression() sourceExpression {
	if !v.AnyCursorHasSelection() {
		return sourceExpression{}
	}
	line, _ := v.cursor()
	text := strings.Join(strings.Fields(v.selectedText()), " ")
	return sourceExpression{text, v.built.place(line)}
}

// builtView returns the current buffer's widget, or nil if no kernel has been built from that buffer.
func (p *sourcePanel) builtView(ctx *drawContext) *textView {
	if p.current == nil {
		return nil
	}
	view := p.viewOf(p.current)
	view.built.update(ctx.viewer.Debugger, p.current)
	if !view.built.isBuilt {
		return nil
	}
	return view
}

// cursorPlace returns the place of the cursor's line.
func (p *sourcePanel) cursorPlace(ctx *drawContext) (place replay.Place, found bool) {
	view := p.builtView(ctx)
	if view == nil {
		return place, false
	}
	line, _ := view.cursor()
	return view.built.place(line), true
}

// probeAtCursor shows the selection as a picture, or else the variable at the cursor.
func (p *sourcePanel) probeAtCursor(ctx *drawContext) {
	var expression sourceExpression
	if view := p.builtView(ctx); view != nil {
		line, column := view.cursor()
		expression = cmp.Or(view.selectedExpression(), view.expressionAt(line, column-1))
		if expression.text == "" { // The cursor may be just after the variable.
			expression = view.expressionAt(line, column-2)
		}
	}
	if expression.text == "" {
		ctx.viewer.Messages.Inform("Select an expression in the source, or put the cursor in a variable.")
		return
	}
	ctx.viewer.Debugger.Probe.Show(expression.text, expression.place)
}
