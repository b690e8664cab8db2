package ui

import "github.com/AllenDang/cimgui-go/imgui"

// drawRoleMenus offers the roles that each argument of a refused kernel can have.
func drawRoleMenus(ctx *drawContext, fields *textFields) {
	imgui.PushIDStr("roles")
	defer imgui.PopID()
	for _, refusal := range ctx.status.Refusals {
		imgui.PushIDInt(int32(refusal.Node.ID()))
		for _, param := range refusal.Params {
			imgui.PushIDStr(param.Name)
			ctx.rowLabel("The role of " + refusal.Node.Label() + "." + param.Name)
			roleField(ctx, refusal.Node, refusedArgument(param)).drawValue(fields, min(ctx.px(220), imgui.ContentRegionAvail().X))
			imgui.PopID()
		}
		imgui.PopID()
	}
}
