package ui

import "github.com/AllenDang/cimgui-go/imgui"

// sourceCommands lists the commands that search and complete the source.
func sourceCommands(ctx *drawContext, p *sourcePanel) []command {
	hasSource := func() bool { return p.current != nil }
	isEditable := func() bool { return hasSource() && !p.current.ReadOnly }
	hasQuery := func() bool { return hasSource() && p.search.query.Text != "" }
	return []command{
		{name: "Find in the source", keys: "Ctrl+F", chord: ctrl | imgui.KeyF, run: func() { p.openSearch(ctx, false) }},
		{
			name: "Next match", keys: "F3", chord: imgui.KeyF3, repeats: true, enabled: hasQuery,
			run: func() { p.search.selectNext(p.viewOf(p.current)) },
		},
		{
			name: "Previous match", keys: "Shift+F3", chord: shift | imgui.KeyF3, repeats: true, enabled: hasQuery,
			run: func() { p.search.selectPrevious(p.viewOf(p.current)) },
		},
		{name: "Replace in the source", keys: "Ctrl+R", chord: ctrl | imgui.KeyR, enabled: isEditable, run: func() { p.openSearch(ctx, true) }},
		{name: "Complete the name", keys: "Ctrl+Space", chord: ctrl | imgui.KeySpace, enabled: isEditable, run: func() { p.askForCompletion(ctx) }},
		{
			name: "Go to the definition", keys: "F12", chord: imgui.KeyF12, enabled: hasSource,
			run: func() { p.goToDefinition(ctx, p.viewOf(p.current).cursorOffset()) },
		},
	}
}
