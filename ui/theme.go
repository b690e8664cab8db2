package ui

import (
	"math"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/assets"
)

const textSize, codeSize = 15, 14

var (
	ink     = rgb(0xe4e7ee)
	night   = rgb(0x111318)
	accent  = rgb(0x5aa9ff)
	dim     = rgb(0x8d94a5)
	good    = rgb(0x6fd49a)
	caution = rgb(0xf0c060)
	alarm   = rgb(0xff9c94)
)

func rgb(hex int) imgui.Vec4 {
	return imgui.Vec4{X: float32(hex>>16) / 255, Y: float32(hex>>8&0xff) / 255, Z: float32(hex&0xff) / 255, W: 1}
}

type theme struct {
	scale         float32
	heading, code *imgui.Font
}

// packed is a colour as a draw list takes it.
func packed(color imgui.Vec4, alpha float32) uint32 {
	return uint32(color.X*255+0.5) | uint32(color.Y*255+0.5)<<8 | uint32(color.Z*255+0.5)<<16 | uint32(alpha*255+0.5)<<24
}

func newTheme() theme {
	style := imgui.CurrentStyle()
	colors := style.Colors()
	for hex, uses := range map[int][]imgui.Col{
		0xe4e7ee: {imgui.ColText},
		0x8d94a5: {imgui.ColTextDisabled},
		0x111318: {imgui.ColTitleBg, imgui.ColTitleBgActive, imgui.ColMenuBarBg, imgui.ColTab, imgui.ColTabDimmed},
		0x1d2027: {imgui.ColWindowBg, imgui.ColTabSelected, imgui.ColTabDimmedSelected},
		0x20232b: {imgui.ColPopupBg},
		0x252934: {imgui.ColTableHeaderBg},
		0x2c313d: {imgui.ColFrameBg, imgui.ColButton, imgui.ColTableBorderLight, imgui.ColTableBorderStrong},
		0x353b4a: {imgui.ColFrameBgHovered, imgui.ColButtonHovered, imgui.ColHeader, imgui.ColSeparator, imgui.ColBorder, imgui.ColTabHovered},
		0x404860: {imgui.ColFrameBgActive, imgui.ColButtonActive, imgui.ColHeaderHovered, imgui.ColHeaderActive, imgui.ColScrollbarGrab},
		0x3d74b8: {imgui.ColSliderGrab, imgui.ColSliderGrabActive, imgui.ColPlotHistogram, imgui.ColTabDimmedSelectedOverline},
		0x5aa9ff: {imgui.ColCheckMark, imgui.ColTabSelectedOverline},
	} {
		for _, use := range uses {
			colors[use] = rgb(hex)
		}
	}
	colors[imgui.ColScrollbarBg] = imgui.Vec4{}
	colors[imgui.ColModalWindowDimBg] = imgui.Vec4{}
	colors[imgui.ColTableRowBgAlt] = imgui.Vec4{X: 1, Y: 1, Z: 1, W: 0.025}
	style.SetColors(&colors)
	style.SetWindowBorderSize(0)
	style.SetWindowMenuButtonPosition(imgui.DirNone)
	style.SetTabCloseButtonMinWidthSelected(0)
	style.SetHoverFlagsForTooltipMouse(imgui.HoveredFlagsDelayNone | imgui.HoveredFlagsAllowWhenDisabled) // a delay would need a timer

	addFont(assets.TextFont)
	return theme{heading: addFont(assets.HeadingFont), code: addFont(assets.CodeFont)}
}

func (t *theme) rescale(scale float32) {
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
	t.styleGraph()
}

// px is a length at the interface's scale, in whole pixels.
func (t *theme) px(length float32) float32 { return float32(math.Round(float64(length * t.scale))) }

func (t *theme) xy(x, y float32) imgui.Vec2 { return imgui.Vec2{X: t.px(x), Y: t.px(y)} }

// inCode sets what follows in the font of code, up to imgui.PopFont.
func (t *theme) inCode() { imgui.PushFont(t.code, codeSize) }

// addFont takes data that lives, and stays in place, as long as the program.
func addFont(data []byte) *imgui.Font {
	config := imgui.NewFontConfig()
	defer config.Destroy()
	config.SetFontDataOwnedByAtlas(false)
	config.SetPixelSnapH(true)
	return imgui.CurrentIO().Fonts().AddFontFromMemoryTTFV(uintptr(unsafe.Pointer(&data[0])), int32(len(data)), textSize, config, nil)
}
