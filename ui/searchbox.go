package ui

import (
	"sort"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/ui/search"
)

const (
	searchBoxWidth = 560
	searchBoxRows  = 14
)

// searchItem is a line of the search box.
type searchItem struct {
	search.Entry
	keys string // The shortcut as it is shown, if there is one.
	run  func()
}

// searchRequest is what the search box offers.
type searchRequest struct {
	hint  string
	items []searchItem
}

// searchBox is a popup with a text field above a list, which typing narrows down. A click or Enter runs an item.
type searchBox struct {
	request     searchRequest
	opening     bool
	query       string
	highlighted int // An index into the items that were found.
}

func (b *searchBox) open(request searchRequest) { *b = searchBox{request: request, opening: true} }

func (b *searchBox) draw(ctx *drawContext) {
	const id = "search"
	if b.opening {
		imgui.OpenPopupStr(id)
	}
	if !imgui.IsPopupOpenStr(id) {
		return
	}

	window := imgui.MainViewport().Size()
	imgui.SetNextWindowPosV(imgui.Vec2{X: window.X / 2, Y: ctx.px(60)}, imgui.CondAlways, imgui.Vec2{X: 0.5})
	imgui.SetNextWindowSize(imgui.Vec2{X: min(ctx.px(searchBoxWidth), window.X)})
	var chosen *searchItem
	popup(id, func() {
		chosen = b.drawContent(ctx)
		if chosen != nil {
			imgui.CloseCurrentPopup()
		}
	})
	b.opening = false

	if chosen != nil { // It may open the search box again.
		chosen.run()
		ctx.viewer.Loop.Redraw()
	}
}

// drawContent returns the item that the user has chosen, or nil.
func (b *searchBox) drawContent(ctx *drawContext) (chosen *searchItem) {
	if b.opening {
		imgui.SetKeyboardFocusHere()
	}
	imgui.SetNextItemWidth(-1)
	before := b.highlighted
	if imgui.InputTextWithHint("##query", b.request.hint, &b.query, 0, nil) {
		b.highlighted = 0
		before = -1
	}

	var entries []search.Entry
	for _, item := range b.request.items {
		entries = append(entries, item.Entry)
	}
	found := search.Rank(entries, b.query)
	if len(found) == 0 {
		coloredText(dimColor, "Nothing matches.")
		return nil
	}
	b.followArrowKeys(len(found))
	if keyPressed(imgui.KeyEnter) && !b.opening || keyPressed(imgui.KeyKeypadEnter) {
		chosen = &b.request.items[found[b.highlighted]]
	}

	height := float32(min(len(found), searchBoxRows)) * imgui.FrameHeightWithSpacing()
	imgui.BeginChildStrV("found", imgui.Vec2{Y: height}, 0, 0)
	defer imgui.EndChild()
	for row, index := range found {
		if drawSearchItem(ctx, row, b.request.items[index], row == b.highlighted) {
			chosen = &b.request.items[index]
		}
		if row == b.highlighted && (row != before || b.opening) {
			imgui.SetScrollHereY()
		}
	}
	return chosen
}

func (b *searchBox) followArrowKeys(count int) {
	if keyPressedOrRepeated(imgui.KeyDownArrow) {
		b.highlighted++
	}
	if keyPressedOrRepeated(imgui.KeyUpArrow) {
		b.highlighted--
	}
	b.highlighted = (b.highlighted + count) % count
}

func drawSearchItem(ctx *drawContext, row int, item searchItem, highlighted bool) (clicked bool) {
	imgui.PushIDInt(int32(row))
	defer imgui.PopID()
	padding := imgui.CurrentStyle().FramePadding()
	at := imgui.CursorScreenPos().Add(padding)
	right := at.X + imgui.ContentRegionAvail().X - 2*padding.X
	clicked = imgui.SelectableBoolV("", highlighted, imgui.SelectableFlagsNoAutoClosePopups, imgui.Vec2{Y: imgui.FrameHeight()})
	if !imgui.IsItemVisible() {
		return clicked
	}

	list := imgui.WindowDrawList()
	right -= textWidth(item.keys)
	list.AddTextVec2(imgui.Vec2{X: right, Y: at.Y}, packColor(accentColor, 1), item.keys)
	list.AddTextVec2(at, packColor(textColor, 1), item.Name)
	at.X += max(textWidth(item.Name)+ctx.px(12), ctx.px(110))
	list.AddTextVec2(at, packColor(dimColor, 1), shortenText(item.Description, right-at.X))
	return clicked
}

// shortenText returns the start of a text that fits a width, with an ellipsis in place of the rest.
func shortenText(text string, width float32) string {
	if textWidth(text) <= width {
		return text
	}
	letters := []rune(text)
	fitting := sort.Search(len(letters), func(count int) bool { return textWidth(string(letters[:count+1])+"…") > width })
	return string(letters[:fitting]) + "…"
}
