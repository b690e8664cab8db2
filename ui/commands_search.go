package ui

import (
	"cmp"
	"path/filepath"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/ui/search"
)

// askForNode opens the search box with everything that can be added to the graph. The user's own kernels come first.
func askForNode(ctx *drawContext) {
	items := []searchItem{
		{
			Entry: search.Entry{Name: "From a file…", Description: "A kernel, a shader or another pipeline"},
			run:   func() { askForKernelOrPipeline(ctx, func(path string) { addNode(ctx, path) }) },
		},
		{
			Entry: search.Entry{Name: "Input…", Description: "A picture or a video"},
			run:   func() { askForInput(ctx, len(ctx.viewer.Document.Inputs)) },
		},
	}
	var builtIns []searchItem
	for _, ref := range ctx.viewer.Reloader.Choices() {
		item := searchItem{Entry: search.Entry{Name: ref, Description: ctx.viewer.Reloader.Summary(ref)}, run: func() { addNode(ctx, ref) }}
		file, kernel := workspace.SplitRef(ref)
		if file == "" {
			builtIns = append(builtIns, item)
			continue
		}
		item.Entry = search.Entry{Name: cmp.Or(kernel, filepath.Base(file)), Description: file}
		items = append(items, item)
	}
	ctx.openSearch(searchRequest{hint: "Add a node", items: append(items, builtIns...)})
}

// addNode adds a node that reads the viewed picture, and selects the node.
func addNode(ctx *drawContext, ref string) {
	doc := ctx.viewer.Document
	if !doc.Bound() {
		return
	}
	ctx.viewer.Graph.Add(ref)
	if node := doc.NodeNamed(doc.Viewed().Name); node != nil {
		ctx.selection.set(node)
	}
}

// askForCommand opens the search box with every command that can run now.
func askForCommand(ctx *drawContext, menus *menus) {
	var items []searchItem
	for _, m := range menus.inOrder() {
		for _, c := range m.commands {
			if c.run == nil || !c.isEnabled() {
				continue
			}
			description := m.name
			if c.checked != nil && c.checked() {
				description += "  ·  on"
			}
			items = append(items, searchItem{Entry: search.Entry{Name: c.name, Description: description}, keys: c.keys, run: c.run})
		}
	}
	for _, path := range ctx.viewer.Recent.Paths() {
		items = append(items, searchItem{
			Entry: search.Entry{Name: filepath.Base(path), Description: "Open recent  ·  " + filepath.Dir(path)},
			run:   func() { ctx.viewer.Browser.Open(path) },
		})
	}
	ctx.openSearch(searchRequest{hint: "Search all commands", items: items})
}
