package ui

import "github.com/AllenDang/cimgui-go/imgui"

// menuBar is the bar at the top of the window.
type menuBar struct {
	menus *menus
	dock  *dock
}

func (b menuBar) draw(ctx *drawContext) {
	if !imgui.BeginMainMenuBar() {
		return
	}
	imgui.PushStyleVarX(imgui.StyleVarItemSpacing, ctx.px(12))
	for _, m := range b.menus.inOrder() {
		if imgui.BeginMenu(m.name) {
			for _, c := range m.commands {
				drawMenuEntry(ctx, c)
			}
			closePopupOnEscape()
			imgui.EndMenu()
		}
	}
	imgui.PopStyleVar()

	imgui.Dummy(ctx.xy(12, 0))
	drawLayoutTabs(ctx, b.dock)
	imgui.Dummy(ctx.xy(12, 0))
	drawDebugButtons(ctx, b.menus.debug.commands)
	drawRouteBadge(ctx)
	imgui.EndMainMenuBar()
}

func drawMenuEntry(ctx *drawContext, c command) {
	switch {
	case c.name == separator.name:
		imgui.Separator()
	case c.submenu != nil:
		if imgui.BeginMenu(c.name) {
			c.submenu(ctx)
			imgui.EndMenu()
		}
	default:
		checked := c.checked != nil && c.checked()
		if imgui.MenuItemBoolV(c.name, c.keys, checked, c.isEnabled()) {
			c.run()
		}
	}
}

// drawRouteBadge names the route and the device at the right end of the bar, so that they are always in sight.
func drawRouteBadge(ctx *drawContext) {
	info := ctx.status.Route
	label := info.Label()
	device := shortenText("  ·  "+info.Device, imgui.ContentRegionAvail().X-textWidth(label)-ctx.px(4))

	alignRight(textWidth(label+device) + ctx.px(4))
	imgui.BeginGroup()
	coloredText(routeColor(ctx), label)
	imgui.SameLineV(0, 0)
	coloredText(dimColor, device)
	imgui.EndGroup()

	if imgui.IsItemClicked() {
		ctx.showPanel(routePanelName)
	}
}

func drawRecentMenu(ctx *drawContext) {
	v := ctx.viewer
	for i, path := range v.Recent.Paths() {
		if listRow(i, path, false, 0) {
			v.Browser.Open(path)
		}
	}
	if len(v.Recent.Paths()) > 0 {
		imgui.Separator()
	}
	if imgui.MenuItemBool("The last pipeline, saved or not") {
		v.Opener.OpenLast()
	}
}
