package ui

import (
	"fmt"
	"strings"
	"unsafe"

	textedit "github.com/AllenDang/cimgui-go/ImGuiColorTextEdit"
	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/internal/lang/source"
)

// What ImGuiColorTextEdit does not tell.
const editorMargin = 10

var paper = rgb(0x282c34)

// page is one sheet's text widget. The widget knows neither OpenCL nor messages, so both are painted over what it draws.
type page struct {
	*textedit.TextEditor
	path     string
	revision int
	undo     int32
	text     string
	tints    [][]tint // by line and column
}

func newPage(s *editor.Buffer) *page {
	p := &page{TextEditor: textedit.NewTextEditor()}
	p.SetLanguageDefinition(textedit.C) // for its comments
	p.SetPalette(textedit.Dark)
	p.SetShowWhitespacesEnabled(false)
	p.SetTabSize(tabSize)
	p.SetLineSpacing(1.2)
	p.SetReadOnlyEnabled(s.ReadOnly)
	p.load(s)
	return p
}

func (p *page) load(s *editor.Buffer) {
	p.SetText(s.Text)
	p.path, p.revision, p.undo, p.text, p.tints = s.Path, s.Revision, 0, s.Text, highlight(s.Path, s.Text)
}

func (p *page) cursor() (line, column int) {
	var l, c int32
	p.CursorPosition(&l, &c)
	return int(l), int(c)
}

// moveTo takes a line and a byte in it, from 1.
func (p *page) moveTo(line, column int) {
	line = min(max(line, 1), int(p.LineCount()))
	p.SetCursorPosition(int32(line-1), int32(min(max(column-1, 0), len(p.line(line)))))
}

func (p *page) line(number int) string {
	for line := range strings.SplitSeq(p.text, "\n") {
		number--
		if number == 0 {
			return line
		}
	}
	return ""
}

func (p *page) seek(text string) {
	if text != "" && strings.Contains(strings.ToLower(p.text), strings.ToLower(text)) {
		p.SelectNextOccurrenceOfV(text, int32(len(text)), false)
	}
}

func (p *page) typed() (text string, changed bool) {
	changed = p.UndoIndex() != p.undo
	if changed {
		p.undo, p.text = p.UndoIndex(), p.Text()
		p.tints = highlight(p.path, p.text)
	}
	return p.text, changed
}

// grid is where the widget's characters lie.
type grid struct {
	origin, cell imgui.Vec2
}

func (g grid) at(line, column int) imgui.Vec2 {
	return g.origin.Add(imgui.Vec2{X: float32(column) * g.cell.X, Y: float32(line) * g.cell.Y})
}

func (p *page) draw(t *theme, s *editor.Buffer, marks []mark) (focused bool) {
	if p.revision != s.Revision {
		top := p.FirstVisibleLine()
		line, column := p.cursor()
		p.load(s)
		p.moveTo(line+1, column+1)
		p.SetViewAtLine(top, textedit.FirstVisibleLine)
	}
	t.inCode()
	defer imgui.PopFont()
	id := fmt.Sprintf("text%p", p)
	focused = p.RenderV(id, false, imgui.Vec2{}, false)
	imgui.BeginChildStrV(id, imgui.Vec2{}, 0, imgui.WindowFlagsHorizontalScrollbar|imgui.WindowFlagsNoMove|imgui.WindowFlagsNoNavInputs)
	defer imgui.EndChild()
	g := grid{
		origin: imgui.WindowPos().Add(imgui.Vec2{X: editorMargin + widthOf(fmt.Sprintf(" %d ", p.LineCount())) - imgui.ScrollX(), Y: -imgui.ScrollY()}),
		cell:   imgui.Vec2{X: widthOf("#"), Y: imgui.TextLineHeight() * p.LineSpacing()},
	}
	p.recolor(imgui.WindowDrawList(), g)
	written := map[int]bool{}
	for _, m := range marks {
		if line := int32(m.Line - 1); line >= p.FirstVisibleLine() && line <= p.LastVisibleLine() && int(line) < len(p.tints) {
			p.drawMark(t, g, m, !written[m.Line])
			written[m.Line] = true
		}
	}
	return focused
}

// vertex is ImDrawVert.
type vertex struct {
	at, uv imgui.Vec2
	color  uint32
}

// recolor gives each glyph that the widget has drawn the tint of its cell. A glyph is four vertices that differ in uv.
func (p *page) recolor(list *imgui.DrawList, g grid) {
	memory, bytes := list.GetVertexBuffer()
	vertices := unsafe.Slice((*vertex)(memory), bytes/int(unsafe.Sizeof(vertex{})))
	for i := 0; i+3 < len(vertices); i++ {
		quad := vertices[i : i+4]
		if quad[0].uv.Y != quad[1].uv.Y || quad[0].uv.X == quad[1].uv.X || quad[1].uv.X != quad[2].uv.X || quad[1].uv.Y == quad[2].uv.Y || quad[0].at.X != quad[3].at.X {
			continue
		}
		i += 3
		middle := quad[0].at.Add(quad[2].at).Mul(0.5).Sub(g.origin)
		line := int(middle.Y / g.cell.Y)
		column := int(middle.X / g.cell.X)
		if middle.X >= 0 && line >= 0 && line < len(p.tints) && column < len(p.tints[line]) {
			for k := range quad {
				quad[k].color = tintColors[p.tints[line][column]]
			}
		}
	}
}

func (p *page) drawMark(t *theme, g grid, m mark, withText bool) {
	list := imgui.WindowDrawList()
	line := m.Line - 1
	from := imgui.Vec2{X: imgui.WindowPos().X, Y: g.at(line, 0).Y}
	to := from.Add(imgui.Vec2{X: imgui.WindowSize().X, Y: g.cell.Y})
	if withText {
		list.AddRectFilled(from, to, packed(m.color, 0.13))
		list.AddRectFilled(from, imgui.Vec2{X: from.X + t.px(4), Y: to.Y}, packed(m.color, 1))
		list.AddTextVec2(g.at(line, len(p.tints[line])+2), packed(m.color, 0.9), m.Text)
	}
	text := p.line(m.Line)
	if m.Column > 0 {
		start := min(m.Column-1, len(text))
		column := columns(text[:start], 0)
		length := max(len(text[start:])-len(strings.TrimLeftFunc(text[start:], source.InWord)), 1)
		list.AddRectFilled(g.at(line+1, column).Sub(t.xy(0, 2)), g.at(line+1, column+length), packed(m.color, 1))
	}
	if imgui.IsWindowHovered() && imgui.IsMouseHoveringRect(from, to) && imgui.BeginTooltip() {
		imgui.PushTextWrapPosV(40 * imgui.FontSize())
		colored(m.color, m.Text)
		imgui.PopTextWrapPos()
		imgui.EndTooltip()
	}
}
