package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/interop/lab"
)

const labTitle = "Lab of classic mistakes"

func (o *overlay) lab() {
	imgui.BeginChildStrV("lessons", imgui.Vec2{X: o.px(160)}, 0, 0)
	for i, lesson := range lab.Lessons {
		if row(i, lesson.Name, lab.Mistake(i) == o.lesson, imgui.SelectableFlagsNoAutoClosePopups) {
			o.lesson = lab.Mistake(i)
		}
	}
	imgui.Spacing()
	again := imgui.Button("Run it again")
	wrapped(dim, "Each runs in a child process, under viewer watch, and should make a picture's negative.")
	imgui.EndChild()
	imgui.SameLine()
	imgui.BeginChildStr("lesson")
	defer imgui.EndChild()
	lesson := lab.Lessons[o.lesson]
	if again {
		o.viewer.Lab.Discard(o.lesson)
	}
	e := o.viewer.Lab.Experiment(o.lesson)
	wrapped(ink, lesson.Rule)
	if !imgui.BeginTableV("attempts", 2, imgui.TableFlagsSizingStretchSame, imgui.Vec2{}, 0) {
		return
	}
	for _, show := range []func(){
		func() { o.attempt("The mistake", e, e.Wrong, true) }, func() { o.attempt("The fix", e, e.Fixed, false) },
		func() { o.listCode(alarm, lesson.Wrong) }, func() { o.listCode(good, lesson.Right) },
	} {
		imgui.TableNextColumn()
		show()
	}
	imgui.EndTable()
	o.section("Diagnosis")
	o.diagnosis(e)
}

func (o *overlay) listCode(color imgui.Vec4, code string) {
	o.inCode()
	wrapped(color, code)
	imgui.PopFont()
}

func (o *overlay) attempt(title string, e debugger.Experiment, a debugger.Attempt, mistaken bool) {
	o.section(title)
	at := imgui.CursorScreenPos()
	width := imgui.ContentRegionAvail().X
	list := imgui.WindowDrawList()
	size := imgui.Vec2{X: width, Y: width * 9 / 16}
	imgui.Dummy(size)
	list.AddRectFilled(at, at.Add(size), packed(night, 1))
	if a.Texture != 0 {
		addTexture(list, a.Texture, at, at.Add(size))
	}
	switch {
	case e.Running:
		colored(caution, "Running…")
	case e.Problem != "":
	case a.Right && mistaken:
		wrapped(caution, a.Effect+" This driver let it pass this time; another need not.")
	case a.Right:
		wrapped(good, a.Effect)
	default:
		wrapped(alarm, a.Effect)
	}
	if a.Emulated {
		wrapped(caution, "Sharing is EMULATED, on "+a.Device)
	} else if a.Device != "" {
		wrapped(dim, "The real driver, on "+a.Device)
	}
}

func (o *overlay) diagnosis(e debugger.Experiment) {
	switch {
	case e.Running:
	case e.Problem != "":
		wrapped(alarm, e.Problem)
	case e.Wrong.Remark != "":
		wrapped(ink, e.Wrong.Remark)
	case e.Wrong.Unwatched != "":
		wrapped(caution, "Not checked: "+e.Wrong.Unwatched)
	case len(e.Wrong.Findings) == 0:
		wrapped(dim, "viewer watch has found nothing.")
	}
	for _, f := range e.Wrong.Findings {
		wrapped(ink, f.Call+": "+f.Object+": "+f.Message)
		wrapped(dim, "Fix: "+f.Fix)
	}
}
