package ui

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

// groupSelectedNodes puts the selected nodes into a new group, and shows the group's settings.
func groupSelectedNodes(ctx *drawContext) {
	nodes := ctx.nodesToEdit()
	if len(nodes) == 0 {
		return
	}
	ctx.viewer.Graph.Change(func(w *workspace.Workspace) error {
		w.AddGroup(nodes)
		return nil
	})
	ctx.showPanel(nodePanelName)
}

// moveSelectedNodes puts the selected nodes into the named group, or takes them out of their groups if the name is empty.
func moveSelectedNodes(ctx *drawContext, group string) {
	nodes := ctx.nodesToEdit()
	ctx.viewer.Graph.Change(func(*workspace.Workspace) error {
		for _, node := range nodes {
			node.SetGroup(group)
		}
		return nil
	})
}

// drawGroup draws the choice of the node's group, and the settings of that group.
func (e nodeEditor) drawGroup() {
	doc := e.ctx.viewer.Document
	choices := []string{"none"}
	for _, group := range doc.Groups {
		choices = append(choices, group.Name)
	}
	choices = append(choices, "a new group")
	shown := 1 + slices.IndexFunc(doc.Groups, func(g pipelinefile.Group) bool { return g.Name == e.node.Spec.Group })

	e.ctx.rowLabel("Group")
	picked := dropDown("group", choices[shown], choices, imgui.ContentRegionAvail().X)
	tooltip("The nodes of a group repeat together. This applies to all selected nodes")
	switch {
	case picked < 0:
	case picked == 0:
		moveSelectedNodes(e.ctx, "")
	case picked == len(choices)-1:
		groupSelectedNodes(e.ctx)
	default:
		moveSelectedNodes(e.ctx, choices[picked])
	}

	if group := doc.GroupOf(e.node); group != nil && section("Its group", true) {
		imgui.PushIDStr("group")
		e.drawGroupSettings(*group)
		imgui.PopID()
	}
}

func (e nodeEditor) drawGroupSettings(group pipelinefile.Group) {
	e.draw(settingField{
		label: "Name", value: group.Name, help: "The group's name",
		apply: changing(e.ctx, func(w *workspace.Workspace, text string) error { return w.RenameGroup(group.Name, text) }),
	})
	e.draw(countField(e.ctx, group.Repeat, func(w *workspace.Workspace, count pipelinefile.RepeatCount) { w.SetGroupRepeat(group.Name, count) }))

	pictures := e.ctx.viewer.Document.PicturesRead(group.Name)
	for i, picture := range pictures {
		if i == 0 || picture.IsInside != pictures[i-1].IsInside {
			wrappedText(dimColor, carryHeading(picture))
		}
		imgui.PushIDInt(int32(i))
		e.drawCarry(group.Name, picture)
		imgui.PopID()
	}
}

func carryHeading(picture workspace.GroupInput) string {
	if picture.IsInside {
		return "Carried back from the next round:"
	}
	return "Carried over from the round before:"
}

// drawCarry draws the choice of what the group's rounds read in place of a picture.
func (e nodeEditor) drawCarry(group string, picture workspace.GroupInput) {
	choices := []string{"nothing"}
	refs := []*pipelinefile.Ref{nil}
	for _, member := range e.ctx.viewer.Document.Members(group) {
		_, outputs := member.Pins()
		for _, output := range outputs {
			choices = append(choices, output.Ref.String())
			refs = append(refs, &output.Ref)
		}
	}
	shown := choices[0]
	if picture.Carried != nil {
		shown = picture.Carried.String()
	}

	e.ctx.rowLabel(picture.Ref.String())
	picked := dropDown("carry", shown, choices, imgui.ContentRegionAvail().X)
	if picture.IsInside {
		tooltip("In every round but the last, the group reads this picture of the next round in place of " + picture.Ref.String())
	} else {
		tooltip("In every round but the first, the group reads this picture of the round before in place of " + picture.Ref.String())
	}
	if picked >= 0 {
		e.ctx.viewer.Graph.Change(func(w *workspace.Workspace) error {
			w.SetCarry(group, picture.Ref, refs[picked])
			return nil
		})
	}
}
