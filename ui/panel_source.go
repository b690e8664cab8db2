package ui

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/lang/source"
)

// sourcePanel has a tab for each sheet.
type sourcePanel struct {
	pages   map[*editor.Buffer]*page
	sheet   *editor.Buffer // in front
	wanted  *editor.Buffer // to be brought there
	ofNode  *editor.Buffer // the viewed node's, at the last draw
	focus   bool           // is to get the keyboard
	focused bool

	finding, findFocus bool
	sought             string
}

func (e *sourcePanel) page(s *editor.Buffer) *page {
	if e.pages == nil {
		e.pages = map[*editor.Buffer]*page{}
	}
	if e.pages[s] == nil {
		e.pages[s] = newPage(s)
	}
	return e.pages[s]
}

func (e *sourcePanel) sweep(sheets []*editor.Buffer) {
	for s, p := range e.pages {
		if !slices.Contains(sheets, s) {
			p.Destroy()
			delete(e.pages, s)
		}
	}
	if !slices.Contains(sheets, e.sheet) {
		e.sheet = nil
	}
	if !slices.Contains(sheets, e.wanted) {
		e.wanted = nil
	}
}

// goTo gives the keyboard to a sheet, at a line and column from 1 unless the line is zero.
func (o *overlay) goTo(s *editor.Buffer, line, column int) {
	if s == nil {
		return
	}
	o.show("Source")
	o.editor.wanted = s
	o.editor.focus = true
	if line > 0 {
		o.editor.page(s).moveTo(line, column)
	}
}

func (o *overlay) find() {
	o.show("Source")
	o.editor.finding = true
	o.editor.findFocus = true
}

// mark is a message at its line.
type mark struct {
	source.Mark
	color imgui.Vec4
}

func (o *overlay) marks(s *editor.Buffer) (marks []mark) {
	for _, m := range o.messages() {
		for _, found := range source.Marks(m.text, s.Path) {
			marks = append(marks, mark{found, m.color})
		}
	}
	return marks
}

// nextMark goes on from the cursor, through all sheets and round again.
func (o *overlay) nextMark() {
	sheets := o.viewer.Editor.Buffers()
	first := max(slices.Index(sheets, o.editor.sheet), 0)
	for i := 0; i <= len(sheets) && len(sheets) > 0; i++ {
		s := sheets[(first+i)%len(sheets)]
		marks := o.marks(s)
		slices.SortStableFunc(marks, func(a, b mark) int { return a.Line - b.Line })
		line, _ := o.editor.page(s).cursor()
		if j := slices.IndexFunc(marks, func(m mark) bool { return i > 0 || m.Line > line+1 }); j >= 0 {
			o.goTo(s, marks[j].Line, marks[j].Column)
			return
		}
	}
}

func (o *overlay) source() {
	e := &o.editor
	sheets := o.viewer.Editor.Buffers()
	for _, box := range o.viewer.Boxes() {
		if box.Viewed && box.Node != nil && o.viewer.Reloader.BufferOf(box.Node) != e.ofNode {
			e.ofNode = o.viewer.Reloader.BufferOf(box.Node)
			if e.sheet != nil || e.ofNode == nil || !e.ofNode.ReadOnly || sheets[0].ReadOnly { // at first, the user's own file
				e.wanted = e.ofNode
			}
		}
	}
	e.sweep(sheets)
	if len(sheets) == 0 && slices.ContainsFunc(o.viewer.Document.Nodes, func(n *workspace.Node) bool { return n.Kernel != nil }) {
		o.strip("compiled", rgb(0x252934), func() { wrapped(dim, "SPIR-V has no text to edit. It reloads when its file changes.") })
		return
	}
	if imgui.BeginTabBarV("sheets", imgui.TabBarFlagsFittingPolicyShrink) {
		for _, s := range sheets {
			o.tab(s)
		}
		imgui.EndTabBar()
	}
	s := e.sheet
	if s == nil {
		return
	}
	imgui.SetCursorPosY(imgui.CursorPosY() - imgui.CurrentStyle().ItemSpacing().Y)
	o.sheetNotice(s)
	if e.finding {
		o.strip("find", rgb(0x252934), o.findField)
	}
	if e.focus && e.wanted == nil {
		e.focus = false
		imgui.SetNextWindowFocus()
	}
	p := e.page(s)
	e.focused = p.draw(&o.theme, s, o.marks(s))
	if e.focused {
		imgui.CurrentContext().SetWantTextInputNextFrame(1) // or keys and letters of one draw lose their order
		o.pointer.focus = pressed(imgui.KeyEscape)
	}
	if text, typed := p.typed(); typed {
		o.viewer.Editor.Edit(s, text)
	}
}

func (o *overlay) tab(s *editor.Buffer) {
	e := &o.editor
	name := filepath.Base(s.Path)
	flags := imgui.TabItemFlagsNoTooltip
	color := ink
	if s.Unsaved() {
		name += " •"
	}
	if s == e.wanted {
		flags |= imgui.TabItemFlagsSetSelected
	}
	if marks := o.marks(s); len(marks) > 0 {
		color = marks[0].color
	} else if s != e.sheet {
		color = dim
	}
	padding := imgui.CurrentStyle().FramePadding()
	imgui.SetNextItemWidth(widthOf(name) + 2*padding.X)
	imgui.PushStyleColorVec4(imgui.ColTabSelected, paper)
	open := imgui.BeginTabItemV(fmt.Sprintf("###%p", s), nil, flags)
	imgui.PushStyleColorVec4(imgui.ColText, color)
	caption(imgui.WindowDrawList(), imgui.ItemRectMin().Add(padding), imgui.ItemRectSize().X-2*padding.X+1, name)
	imgui.PopStyleColorV(2)
	if name != s.Path {
		tip(s.Path)
	}
	if !open {
		return
	}
	e.sheet = s
	if s == e.wanted {
		e.wanted = nil
	}
	imgui.EndTabItem()
}

// strip is a band across a panel that has no margin.
func (o *overlay) strip(id string, fill imgui.Vec4, draw func()) {
	imgui.PushStyleColorVec4(imgui.ColChildBg, fill)
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, o.xy(8, 5))
	if imgui.BeginChildStrV(id, imgui.Vec2{}, imgui.ChildFlagsAutoResizeY|imgui.ChildFlagsAlwaysUseWindowPadding, 0) {
		draw()
	}
	imgui.EndChild()
	imgui.PopStyleVar()
	imgui.PopStyleColor()
	imgui.SetCursorPosY(imgui.CursorPosY() - imgui.CurrentStyle().ItemSpacing().Y)
}

func (o *overlay) sheetNotice(s *editor.Buffer) {
	v := o.viewer
	switch {
	case s.Conflict:
		o.strip("conflict", rgb(0x33301a), func() {
			wrapped(caution, "This file has changed on disk too. The version that you do not choose is saved beside it.")
			if imgui.Button("Keep this one") {
				v.Editor.ResolveConflict(s, editor.WindowVersion)
			}
			imgui.SameLine()
			if imgui.Button("Load the disk's") {
				v.Editor.ResolveConflict(s, editor.DiskVersion)
			}
		})
	case s.ReadOnly:
		o.strip("built-in", rgb(0x252934), func() {
			nodes := v.Document.Nodes
			if i := slices.IndexFunc(nodes, func(n *workspace.Node) bool { return v.Reloader.BufferOf(n) == s }); imgui.Button("Edit a copy") && i >= 0 {
				v.Graph.EditCopy(nodes[i])
				o.goTo(v.Editor.Buffers()[len(v.Editor.Buffers())-1], 0, 0)
			}
			imgui.SameLine()
			if imgui.Button("New kernel") {
				o.newKernel("")
			}
			imgui.SameLine()
			if imgui.Button("Gallery…") {
				o.prompt = galleryTitle
			}
			imgui.SameLine()
			colored(dim, "A built-in is read-only.")
		})
	}
}

func (o *overlay) findField() {
	e := &o.editor
	if e.findFocus {
		e.findFocus = false
		imgui.SetKeyboardFocusHere()
	}
	imgui.SetNextItemWidth(besideIcon())
	if imgui.InputTextWithHint("##find", "Find; Enter goes to the next", &e.sought, imgui.InputTextFlagsEnterReturnsTrue|imgui.InputTextFlagsAutoSelectAll, nil) {
		e.page(e.sheet).seek(e.sought)
		e.findFocus = true
	}
	escaped := imgui.IsItemDeactivated() && pressed(imgui.KeyEscape)
	imgui.SameLine()
	if iconButton("close", closeIcon, "") || escaped {
		e.finding = false
		e.focus = true
	}
}
