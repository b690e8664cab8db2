package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
)

// searchBar finds and replaces text in the Source panel's current tab.
type searchBar struct {
	isOpen        bool
	replaces      bool // The row for the replacement is shown.
	wantsKeyboard bool

	query       editor.Search
	replacement string

	matches []editor.Span
	// matches is up to date for this query and this text.
	matchedQuery editor.Search
	matchedText  string
	selectsNext  bool // A match has been replaced, and the next is to be selected once the text has changed.
}

// open starts from the selected text, if that is within one line. The view may be nil.
func (b *searchBar) open(view *textView, replaces bool) {
	b.isOpen = true
	b.replaces = replaces
	b.wantsKeyboard = true
	if view == nil {
		return
	}
	if selected := view.selectedText(); selected != "" && !strings.Contains(selected, "\n") {
		b.query.Text = selected
	}
}

func (b *searchBar) updateMatches(view *textView) {
	if b.query != b.matchedQuery || view.text != b.matchedText {
		b.matches = b.query.Matches(view.text)
		b.matchedQuery = b.query
		b.matchedText = view.text
	}
}

// selectedMatch returns the index of the match that is selected, or -1.
func (b *searchBar) selectedMatch(view *textView) int {
	cursor := view.cursorOffset()
	i := slices.IndexFunc(b.matches, func(match editor.Span) bool { return match.End == cursor })
	if i < 0 || view.selectedText() != view.text[b.matches[i].Start:cursor] {
		return -1
	}
	return i
}

// selectFrom selects the match that is so many matches from the first one at or after an offset.
func (b *searchBar) selectFrom(view *textView, offset, steps int) {
	b.updateMatches(view)
	if count := len(b.matches); count > 0 {
		view.selectSpan(b.matches[(editor.FirstFrom(b.matches, offset)+steps+count)%count])
	}
}

func (b *searchBar) selectNext(view *textView) { b.selectFrom(view, view.cursorOffset(), 0) }

func (b *searchBar) selectPrevious(view *textView) { b.selectFrom(view, selectionStart(view), -1) }

// selectionStart returns the start of a selection that ends at the cursor, as a match does.
func selectionStart(view *textView) int { return view.cursorOffset() - len(view.selectedText()) }

// draw reports whether the user has closed the bar.
func (b *searchBar) draw(view *textView, readOnly bool) (closed bool) {
	b.updateMatches(view)
	if b.selectsNext {
		b.selectsNext = false
		b.selectNext(view)
	}

	closed = b.drawFindField(view)
	b.drawOptions(view, readOnly)
	if b.replaces && !readOnly {
		closed = b.drawReplaceRow(view) || closed
	}
	b.isOpen = !closed
	return closed
}

// wasEscaped reports whether the last field has been left with Escape.
func wasEscaped() bool { return imgui.IsItemDeactivated() && keyPressed(imgui.KeyEscape) }

// wasEntered reports whether the last field has been left with Enter.
func wasEntered() bool {
	return imgui.IsItemDeactivated() && (keyPressed(imgui.KeyEnter) || keyPressed(imgui.KeyKeypadEnter))
}

func (b *searchBar) drawFindField(view *textView) (closed bool) {
	if b.wantsKeyboard {
		imgui.SetKeyboardFocusHere()
	}
	text := b.query.Text
	imgui.SetNextItemWidth(widthBesideIcon())
	changed := imgui.InputTextWithHint("##find", "Find; Enter goes to the next", &text, imgui.InputTextFlagsAutoSelectAll, nil)
	b.wantsKeyboard = wasEntered()
	escaped := wasEscaped()

	switch {
	case escaped: // ImGui has put back the text from before the typing, which F3 should not look for.
	case changed:
		b.query.Text = text
		b.selectFrom(view, selectionStart(view), 0)
	case imgui.IsItemActive() && imgui.CurrentIO().KeyShift() && keyPressed(imgui.KeyEnter):
		b.selectPrevious(view)
	case wasEntered():
		b.selectNext(view)
	}

	imgui.SameLine()
	imgui.PushItemFlag(imgui.ItemFlagsNoTabStop, true)
	defer imgui.PopItemFlag()
	return iconButton("close", closeIcon, "") || escaped
}

// drawOptions draws the row below the field. Tab passes over it, from one field to the other.
func (b *searchBar) drawOptions(view *textView, readOnly bool) {
	imgui.PushItemFlag(imgui.ItemFlagsNoTabStop, true)
	defer imgui.PopItemFlag()
	if buttonWithTooltip("↑", "The previous match: Shift+F3") {
		b.selectPrevious(view)
	}
	imgui.SameLine()
	if buttonWithTooltip("↓", "The next match: F3") {
		b.selectNext(view)
	}
	imgui.SameLine()
	searchOption("Aa", "Match upper and lower case", &b.query.MatchCase)
	imgui.SameLine()
	searchOption("Word", "Match whole words only", &b.query.WholeWord)
	if !readOnly {
		imgui.SameLine()
		searchOption("Replace", "Replace in the source: Ctrl+R", &b.replaces)
	}

	imgui.SameLine()
	b.updateMatches(view)
	if selected := b.selectedMatch(view); selected >= 0 {
		coloredText(dimColor, fmt.Sprintf("%d of %d", selected+1, len(b.matches)))
	} else {
		coloredText(dimColor, fmt.Sprintf("%d found", len(b.matches)))
	}
}

// searchOption draws a button that stays pressed while a value is true.
func searchOption(label, help string, value *bool) {
	if *value {
		imgui.PushStyleColorU32(imgui.ColButton, packColor(accentColor, 0.45))
		defer imgui.PopStyleColor()
	}
	if buttonWithTooltip(label, help) {
		*value = !*value
	}
}

func (b *searchBar) drawReplaceRow(view *textView) (closed bool) {
	style := imgui.CurrentStyle()
	buttons := textWidth("One") + textWidth("All") + 4*style.FramePadding().X + 2*style.ItemSpacing().X
	imgui.SetNextItemWidth(-buttons)
	imgui.InputTextWithHint("##replace", "Replace with", &b.replacement, imgui.InputTextFlagsAutoSelectAll, nil)
	entered := wasEntered()
	closed = wasEscaped()
	if entered {
		imgui.SetKeyboardFocusHereV(-1)
	}

	imgui.SameLine()
	one := buttonWithTooltip("One", "Replace this match, and go to the next: Enter")
	imgui.SameLine()
	all := buttonWithTooltip("All", "Replace every match in this file: Ctrl+Enter")
	switch selected := b.selectedMatch(view); {
	case len(b.matches) == 0:
	case all || entered && imgui.CurrentIO().KeyCtrl():
		view.replace(editor.ReplaceAll(view.text, b.matches, b.replacement))
	case !one && !entered:
	case selected < 0:
		b.selectNext(view)
	default:
		view.replace(b.matches[selected], b.replacement)
		b.selectsNext = true
	}
	return closed
}

// markMatches tints the matches that are in sight. It must be called in the widget's window.
func (b *searchBar) markMatches(view *textView, grid textGrid) {
	if !b.isOpen {
		return
	}
	b.updateMatches(view)
	first := view.offsetAt(int(view.FirstVisibleLine())+1, 0)
	last := view.offsetAt(int(view.LastVisibleLine())+2, 0)
	for _, match := range b.matches {
		if match.Start >= first && match.Start < last {
			to := view.cornerOf(grid, match.End).Add(imgui.Vec2{Y: grid.cellSize.Y})
			imgui.WindowDrawList().AddRectFilled(view.cornerOf(grid, match.Start), to, packColor(accentColor, 0.22))
		}
	}
}
