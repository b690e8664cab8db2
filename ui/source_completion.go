package ui

import (
	"fmt"
	"math"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/ui/completion"
)

const (
	maxShownChoices   = 8
	maxShownOverloads = 3
	// choiceColumns is the width of the list in characters.
	choiceColumns = 56
)

// completionPopups are the list of completions below the cursor, and the signature above it. Typing opens them, and the text
// keeps the keyboard meanwhile.
type completionPopups struct {
	choices  completion.Completions // The list is open while it has symbols.
	selected int
	call     completion.Call

	isTyping  bool // The cursor is where the user's typing has left it, so the list may open.
	isAsked   bool // The user has asked for the list, so it shows however little has been typed.
	isHovered bool
	// The popups are up to date for this program and this cursor.
	program *completion.Program
	cursor  int
}

func (c *completionPopups) isShown() bool {
	return len(c.choices.Symbols) > 0 || len(c.call.Overloads) > 0
}

func (c *completionPopups) close() { *c = completionPopups{} }

// ask opens the popups at the next update.
func (c *completionPopups) ask() { *c = completionPopups{isTyping: true, isAsked: true} }

// takeKey reports whether a key has been pressed without modifiers, and if so hides the press from the text widget.
func takeKey(key imgui.Key) bool {
	if imgui.CurrentIO().KeyMods() != 0 || !keyPressedOrRepeated(key) {
		return false
	}
	imgui.InternalSetKeyOwnerV(key, imgui.IDStr("completion"), imgui.InputFlags(imgui.InputFlagsLockThisFrame))
	return true
}

// handleKeys must be called before the widget is drawn.
func (c *completionPopups) handleKeys(view *textView) {
	count := len(c.choices.Symbols)
	switch {
	case c.isShown() && takeKey(imgui.KeyEscape):
		c.close()
	case count == 0:
	case takeKey(imgui.KeyDownArrow):
		c.selected = (c.selected + 1) % count
	case takeKey(imgui.KeyUpArrow):
		c.selected = (c.selected + count - 1) % count
	case takeKey(imgui.KeyTab) || takeKey(imgui.KeyEnter) || takeKey(imgui.KeyKeypadEnter):
		c.accept(view)
	}
}

// accept puts the selected choice in place of the word at the cursor.
func (c *completionPopups) accept(view *textView) {
	view.replace(editor.Span{Start: c.choices.Start, End: c.choices.End}, c.choices.Symbols[c.selected].Name)
	c.choices = completion.Completions{}
	c.isTyping = false
	c.isAsked = false
}

// update follows the text and the cursor. typed means that the user has just typed a character.
func (c *completionPopups) update(program *completion.Program, cursor int, typed bool) {
	if program == c.program && cursor == c.cursor {
		return
	}
	choices := program.Complete(cursor)
	leftTheWord := program == c.program || c.program != nil && choices.Start != c.choices.Start
	c.isTyping = typed || c.isTyping && !leftTheWord
	c.isAsked = c.isAsked && !leftTheWord
	if !c.isTyping || !choices.Expected && !c.isAsked {
		choices.Symbols = nil
	}

	c.choices = choices
	c.selected = 0
	c.call = program.CallAt(cursor)
	c.program = program
	c.cursor = cursor
}

// draw reports whether the user has clicked a choice. The code font must be selected.
func (c *completionPopups) draw(view *textView, grid textGrid) (clicked bool) {
	c.isHovered = false
	line, _ := view.cellOf(c.cursor)
	if line < int(view.FirstVisibleLine()) || line > int(view.LastVisibleLine()) {
		return false
	}
	if len(c.call.Overloads) > 0 {
		c.drawSignature(imgui.Vec2{X: view.cornerOf(grid, c.call.Start).X, Y: grid.corner(line, 0).Y}, grid)
	}
	return len(c.choices.Symbols) > 0 && c.drawList(view, grid)
}

// beginEditorPopup starts a window above all others that does not take the keyboard by appearing. The pivot is as in ImGui.
func beginEditorPopup(id string, position, pivot imgui.Vec2, width float32, flags imgui.WindowFlags) {
	padding := imgui.CurrentStyle().WindowPadding().X
	displayWidth := imgui.CurrentIO().DisplaySize().X
	width = min(width+2*padding, displayWidth)
	position.X = max(min(position.X-padding, displayWidth-width), 0)
	imgui.SetNextWindowPosV(position, imgui.CondAlways, pivot)
	imgui.SetNextWindowSizeConstraints(imgui.Vec2{X: width}, imgui.Vec2{X: width, Y: math.MaxFloat32})
	flags |= imgui.WindowFlagsTooltip | imgui.WindowFlagsNoDecoration | imgui.WindowFlagsAlwaysAutoResize | imgui.WindowFlagsNoMove |
		imgui.WindowFlagsNoSavedSettings | imgui.WindowFlagsNoFocusOnAppearing | imgui.WindowFlagsNoNav | imgui.WindowFlagsNoDocking
	imgui.BeginV(id, nil, flags)
}

func (c *completionPopups) drawSignature(bottomLeft imgui.Vec2, grid textGrid) {
	rowsAbove := int(bottomLeft.Y / imgui.TextLineHeightWithSpacing())
	shown := c.call.Overloads[:min(len(c.call.Overloads), maxShownOverloads, max(rowsAbove-2, 1))]
	var width float32
	for _, overload := range shown {
		width = max(width, textWidth(overload.Declaration())+grid.cellSize.X)
	}
	beginEditorPopup("##signature", bottomLeft, imgui.Vec2{Y: 1}, width, imgui.WindowFlagsNoInputs)
	defer imgui.End()

	for _, overload := range shown {
		coloredText(textColor, overload.Head()+"(")
		for i, param := range overload.Params {
			color := dimColor
			if i == c.call.Argument {
				color = accentColor
			}
			if i > 0 {
				continueText(dimColor, ", ")
			}
			continueText(color, param)
		}
		continueText(textColor, ")")
	}
	if more := len(c.call.Overloads) - len(shown); more > 0 {
		coloredText(dimColor, fmt.Sprintf("and %d more", more))
	}
}

// continueText draws text directly after the last item.
func continueText(color imgui.Vec4, text string) {
	imgui.SameLineV(0, 0)
	coloredText(color, text)
}

func (c *completionPopups) drawList(view *textView, grid textGrid) (clicked bool) {
	position := view.cornerOf(grid, c.choices.Start)
	pivot := imgui.Vec2{Y: 1}
	if fitsBelow := position.Y+(maxShownChoices+5)*imgui.TextLineHeightWithSpacing() < imgui.CurrentIO().DisplaySize().Y; fitsBelow {
		position.Y += grid.cellSize.Y
		pivot.Y = 0
	}
	beginEditorPopup("##completions", position, pivot, choiceColumns*grid.cellSize.X, 0)
	defer imgui.End()
	c.isHovered = imgui.IsWindowHoveredV(imgui.HoveredFlagsAllowWhenBlockedByActiveItem)

	symbols := c.choices.Symbols
	first := max(c.selected-maxShownChoices+1, 0)
	shown := symbols[first:min(first+maxShownChoices, len(symbols))]
	nameColumns := 0
	for _, s := range shown {
		nameColumns = max(nameColumns, len(s.Name))
	}
	for i, s := range shown {
		left := imgui.CursorPosX()
		if imgui.SelectableBoolV(s.Name, first+i == c.selected, 0, imgui.Vec2{}) { // A name is a plain word, so it can be a label.
			c.selected = first + i
			clicked = true
		}
		imgui.SameLineV(left+float32(nameColumns+2)*grid.cellSize.X, 0)
		coloredText(dimColor, detailOf(s))
	}

	if more := len(symbols) - first - len(shown); more > 0 {
		coloredText(dimColor, fmt.Sprintf("and %d more", more))
	}
	if help := symbols[c.selected].Help; help != "" {
		imgui.Separator()
		wrappedText(textColor, help)
	}
	if clicked {
		c.accept(view)
	}
	return clicked
}

// detailOf returns a symbol's declaration without its name.
func detailOf(s completion.Symbol) string {
	if s.Params == nil {
		return s.Type
	}
	return s.Type + " (" + strings.Join(s.Params, ", ") + ")"
}
