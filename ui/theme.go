package ui

import (
	"math"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/assets"
)

const (
	textFontSize = 15
	codeFontSize = 14
)

// These are the colours of text and lines. Yellow and red are only for problems.
var (
	textColor       = rgb(0xe4e7ee)
	dimColor        = rgb(0x8d94a5)
	accentColor     = rgb(0x5aa9ff)
	goodColor       = rgb(0x6fd49a)
	warningColor    = rgb(0xf0c060)
	errorColor      = rgb(0xff9c94)
	keyColor        = rgb(0x6fd49a)
	expressionColor = rgb(0xc3a6ff) // It also marks the nodes of a group.

	pinLabelColor   = rgb(0xb9c2d4)
	boxOutlineColor = rgb(0x4a5268)
)

// These are the colours of backgrounds.
var (
	backdropColor   = rgb(0x111318) // Behind charts, and behind labels on the picture.
	editorFill      = rgb(0x282c34) // The background that the text widget draws.
	noteFill        = rgb(0x252934)
	graphFill       = rgb(0x191b21)
	boxFill         = rgb(0x2c313d)
	selectedFill    = rgb(0x242d3f) // Behind the controls of a selected node.
	sliderFill      = rgb(0x345a8c)
	keyedSliderFill = rgb(0x2f6b4d) // The slider of a control that has keyframes.
	warningFill     = rgb(0x33301a)
	errorFill       = rgb(0x331a1d)
)

var (
	channelNames  = [4]string{"R", "G", "B", "A"}
	channelColors = [4]imgui.Vec4{rgb(0xff8a80), rgb(0x8be39c), rgb(0x8ab8ff), rgb(0xd5d9e3)}
)

// rgb returns the opaque colour that is written as 0xRRGGBB.
func rgb(hex int) imgui.Vec4 {
	return imgui.Vec4{X: float32(hex>>16) / 255, Y: float32(hex>>8&0xff) / 255, Z: float32(hex&0xff) / 255, W: 1}
}

// packColor returns a colour with that alpha, in the form that a draw list takes.
func packColor(color imgui.Vec4, alpha float32) uint32 {
	return uint32(color.X*255+0.5) | uint32(color.Y*255+0.5)<<8 | uint32(color.Z*255+0.5)<<16 | uint32(alpha*255+0.5)<<24
}

// theme holds the fonts and the scale of the interface.
type theme struct {
	scale       float32 // The scale of the screen, times the user's zoom.
	textFont    *imgui.Font
	headingFont *imgui.Font
	codeFont    *imgui.Font
}

// newTheme loads the fonts and sets ImGui's colours. setScale must follow before anything is drawn.
func newTheme() theme {
	style := imgui.CurrentStyle()
	colors := style.Colors()
	for hex, slots := range map[int][]imgui.Col{
		0xe4e7ee: {imgui.ColText},
		0x8d94a5: {imgui.ColTextDisabled},
		0x111318: {imgui.ColTitleBg, imgui.ColTitleBgActive, imgui.ColMenuBarBg, imgui.ColTab, imgui.ColTabDimmed},
		0x1d2027: {imgui.ColWindowBg, imgui.ColTabSelected, imgui.ColTabDimmedSelected},
		0x20232b: {imgui.ColPopupBg},
		0x252934: {imgui.ColTableHeaderBg},
		0x2c313d: {imgui.ColFrameBg, imgui.ColButton, imgui.ColTableBorderLight, imgui.ColTableBorderStrong},
		0x353b4a: {imgui.ColFrameBgHovered, imgui.ColButtonHovered, imgui.ColHeader, imgui.ColSeparator, imgui.ColBorder,
			imgui.ColTabHovered},
		0x404860: {imgui.ColFrameBgActive, imgui.ColButtonActive, imgui.ColHeaderHovered, imgui.ColHeaderActive,
			imgui.ColScrollbarGrab},
		0x3d74b8: {imgui.ColSliderGrab, imgui.ColSliderGrabActive, imgui.ColPlotHistogram, imgui.ColTabDimmedSelectedOverline},
		0x5aa9ff: {imgui.ColCheckMark, imgui.ColTabSelectedOverline},
	} {
		for _, slot := range slots {
			colors[slot] = rgb(hex)
		}
	}
	colors[imgui.ColScrollbarBg] = imgui.Vec4{}
	colors[imgui.ColModalWindowDimBg] = imgui.Vec4{}
	colors[imgui.ColTableRowBgAlt] = imgui.Vec4{X: 1, Y: 1, Z: 1, W: 0.025}
	style.SetColors(&colors)

	style.SetWindowBorderSize(0)
	style.SetWindowMenuButtonPosition(imgui.DirNone)
	style.SetTabCloseButtonMinWidthSelected(0)
	// Tooltips appear at once, since a delay would need a timer to bring a draw.
	style.SetHoverFlagsForTooltipMouse(imgui.HoveredFlagsDelayNone | imgui.HoveredFlagsAllowWhenDisabled)

	// The first font is the default.
	return theme{textFont: addFont(assets.TextFont), headingFont: addFont(assets.HeadingFont), codeFont: addFont(assets.CodeFont)}
}

// setScale sets the size of the fonts, and every length in ImGui's style.
func (t *theme) setScale(scale float32) {
	t.scale = scale
	style := imgui.CurrentStyle()
	style.SetFontScaleDpi(scale)
	style.SetWindowPadding(t.xy(10, 8))
	style.SetFramePadding(t.xy(7, 4))
	style.SetItemSpacing(t.xy(6, 5))
	style.SetItemInnerSpacing(t.xy(4, 4))
	style.SetCellPadding(t.xy(4, 2))
	style.SetSeparatorTextPadding(t.xy(0, 4))
	style.SetWindowMinSize(t.xy(16, 16))
	style.SetSeparatorTextBorderSize(t.px(1))
	style.SetFrameRounding(t.px(4))
	style.SetGrabRounding(t.px(3))
	style.SetGrabMinSize(t.px(10))
	style.SetPopupRounding(t.px(4))
	style.SetTabRounding(t.px(3))
	style.SetTabBarOverlineSize(t.px(2))
	style.SetScrollbarSize(t.px(11))
	style.SetDockingSeparatorSize(t.px(2))
}

// px converts a length at a scale of 1 to whole pixels at the interface's scale.
func (t *theme) px(length float32) float32 { return float32(math.Round(float64(length * t.scale))) }

// xy is px for a size or an offset.
func (t *theme) xy(x, y float32) imgui.Vec2 { return imgui.Vec2{X: t.px(x), Y: t.px(y)} }

// pushCodeFont selects the monospaced font, until imgui.PopFont is called.
func (t *theme) pushCodeFont() { imgui.PushFont(t.codeFont, codeFontSize) }

// addFont loads a TrueType font. ImGui keeps the address of the data, so the data must never move or be freed.
func addFont(data []byte) *imgui.Font {
	config := imgui.NewFontConfig()
	defer config.Destroy()
	config.SetFontDataOwnedByAtlas(false)
	config.SetPixelSnapH(true)

	address := uintptr(unsafe.Pointer(&data[0]))
	return imgui.CurrentIO().Fonts().AddFontFromMemoryTTFV(address, int32(len(data)), textFontSize, config, nil)
}
