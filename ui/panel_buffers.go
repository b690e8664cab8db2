package ui

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
)

const (
	// pageRows keeps a table's height within what a float places to the pixel.
	pageRows   = 100_000
	maxColumns = 32
)

// listing is the part of a buffer that the table shows.
type listing struct {
	array string
	first int32
}

func (o *overlay) table() {
	arrays := o.viewer.BufferTable.Buffers()
	l := &o.listing
	if len(arrays) == 0 {
		wrapped(dim, "The vertex buffers and the state of a geometry kernel or a simulation are listed here, element by element.")
		return
	}
	var names []string
	for _, a := range arrays {
		names = append(names, a.Name)
	}
	a := arrays[max(slices.Index(names, l.array), 0)]
	if i := picker("array", a.Name, names, o.px(200)); i >= 0 {
		l.array = names[i]
	}
	kind := "buffer"
	if a.IsVBO {
		kind = "VBO"
	}
	imgui.SameLine()
	colored(dim, fmt.Sprintf("%s of %d × %v, from", kind, a.Count, signature.Type{Base: a.Type.Base, Width: a.Type.Width}))
	imgui.SameLine()
	imgui.SetNextItemWidth(o.px(140))
	imgui.InputIntV("##first", &l.first, pageRows, 0, 0)
	l.first = min(max(l.first, 0), int32(a.Count-1))
	if !a.Type.Numeric() { // a struct, of which floats are the best guess
		a.Type = signature.Type{Base: "float", Width: a.ElementBytes / 4}
	} else if a.Type.Width == 1 {
		a.Type.Width = a.ElementBytes / a.Type.ScalarBytes()
	}
	a.Type.Width = min(a.Type.Width, maxColumns)
	if imgui.BeginTableV(fmt.Sprint("elements", a.Type.Width), int32(a.Type.Width+1), imgui.TableFlagsRowBg|imgui.TableFlagsScrollY|imgui.TableFlagsScrollX, imgui.Vec2{}, 0) {
		o.inCode()
		o.elements(a)
		imgui.PopFont()
		imgui.EndTable()
	}
}

func (o *overlay) elements(a debugger.Buffer) {
	imgui.TableSetupScrollFreeze(1, 1)
	imgui.TableSetupColumnV("index", imgui.TableColumnFlagsWidthFixed, 8*widthOf("0"), 0)
	for c := range a.Type.Width {
		name := fmt.Sprintf("s%x", c)
		if a.Type.Width <= 4 {
			name = "xyzw"[c : c+1]
		}
		imgui.TableSetupColumnV(name, imgui.TableColumnFlagsWidthFixed, 15*widthOf("0"), 0)
	}
	imgui.TableHeadersRow()
	first := int(o.listing.first)
	console := o.viewer.Console.Status()
	visible(min(a.Count-first, pageRows), func(from, to int) {
		o.pace.hurry()
		have, data := o.viewer.BufferTable.Request(debugger.Rows{Buffer: a.Name, From: first + max(from-1, 0), To: first + to})
		for i := first + from; i < first+to; i++ {
			imgui.TableNextRow()
			imgui.TableNextColumn()
			if imgui.SelectableBoolV(strconv.Itoa(i), console.Pixel != nil && console.Element == i, imgui.SelectableFlagsSpanAllColumns, imgui.Vec2{}) {
				o.viewer.Console.PickElement(i)
			}
			if have.Buffer != a.Name || i < have.From || (i-have.From+1)*a.ElementBytes > len(data) {
				continue
			}
			for c := range a.Type.Width {
				imgui.TableNextColumn()
				text(binding.FormatScalar(data[(i-have.From)*a.ElementBytes+c*a.Type.ScalarBytes():], a.Type))
			}
		}
	})
}
