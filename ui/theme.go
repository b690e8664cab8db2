package ui

import (
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/assets"
)

const textSize = 15

var (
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

func newTheme(scale float32) theme {
	style := imgui.CurrentStyle()
	colors := style.Colors()
	for hex, uses := range map[int][]imgui.Col{
		0xe4e7ee: {imgui.ColText},
		0x1b1d24: {imgui.ColWindowBg, imgui.ColScrollbarBg},
		0x23262f: {imgui.ColPopupBg},
		0x2a2e39: {imgui.ColFrameBg, imgui.ColButton},
		0x353b4a: {imgui.ColFrameBgHovered, imgui.ColButtonHovered, imgui.ColHeader, imgui.ColSeparator, imgui.ColBorder},
		0x404860: {imgui.ColFrameBgActive, imgui.ColButtonActive, imgui.ColHeaderHovered, imgui.ColHeaderActive},
		0x3d74b8: {imgui.ColSliderGrab, imgui.ColSliderGrabActive},
	} {
		for _, use := range uses {
			colors[use] = rgb(hex)
		}
	}
	style.SetColors(&colors)
	style.SetWindowPadding(imgui.Vec2{X: 14, Y: 12})
	style.SetFramePadding(imgui.Vec2{X: 8, Y: 5})
	style.SetItemSpacing(imgui.Vec2{X: 6, Y: 6})
	style.SetWindowBorderSize(0)
	style.SetFrameRounding(4)
	style.SetGrabRounding(3)
	style.SetPopupRounding(4)
	style.SetSeparatorTextBorderSize(1)
	style.SetSeparatorTextPadding(imgui.Vec2{Y: 6})
	style.SetHoverFlagsForTooltipMouse(imgui.HoveredFlagsDelayNone) // a delay would need a timer
	style.ScaleAllSizes(scale)
	style.SetFontScaleDpi(scale)

	addFont(assets.TextFont)
	return theme{scale, addFont(assets.HeadingFont), addFont(assets.CodeFont)}
}

// addFont takes data that lives, and stays in place, as long as the program.
func addFont(data []byte) *imgui.Font {
	config := imgui.NewFontConfig()
	defer config.Destroy()
	config.SetFontDataOwnedByAtlas(false)
	return imgui.CurrentIO().Fonts().AddFontFromMemoryTTFV(uintptr(unsafe.Pointer(&data[0])), int32(len(data)), textSize, config, nil)
}
