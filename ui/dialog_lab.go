package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/interop/lab"
)

// labDialog runs a classic mistake of GL and OpenCL sharing, and shows the result beside the result of the fix.
type labDialog struct {
	selected lab.Mistake
}

func (d *labDialog) draw(ctx *drawContext) {
	d.drawLessonList(ctx)
	imgui.SameLine()
	d.drawLesson(ctx)
}

func (d *labDialog) drawLessonList(ctx *drawContext) {
	imgui.BeginChildStrV("lessons", imgui.Vec2{X: ctx.px(160)}, 0, 0)
	defer imgui.EndChild()
	for i, lesson := range lab.Lessons {
		if listRow(i, lesson.Name, lab.Mistake(i) == d.selected, imgui.SelectableFlagsNoAutoClosePopups) {
			d.selected = lab.Mistake(i)
		}
	}

	imgui.Spacing()
	if imgui.Button("Run it again") {
		ctx.viewer.Lab.Discard(d.selected)
	}
	wrappedText(dimColor, "Each runs in a child process, under viewer watch, and should make a picture's negative.")
}

func (d *labDialog) drawLesson(ctx *drawContext) {
	imgui.BeginChildStr("lesson")
	defer imgui.EndChild()
	lesson := lab.Lessons[d.selected]
	experiment := ctx.viewer.Lab.Experiment(d.selected)
	wrappedText(textColor, lesson.Rule)

	if !imgui.BeginTableV("attempts", 2, imgui.TableFlagsSizingStretchSame, imgui.Vec2{}, 0) {
		return
	}
	imgui.TableNextColumn()
	ctx.sectionHeading("The mistake")
	drawAttempt(experiment, experiment.Wrong, " This driver let it pass this time; another need not.")
	imgui.TableNextColumn()
	ctx.sectionHeading("The fix")
	drawAttempt(experiment, experiment.Fixed, "")

	imgui.TableNextColumn()
	drawCode(ctx, errorColor, lesson.Wrong)
	imgui.TableNextColumn()
	drawCode(ctx, goodColor, lesson.Right)
	imgui.EndTable()

	ctx.sectionHeading("Diagnosis")
	drawDiagnosis(experiment)
}

func drawCode(ctx *drawContext, color imgui.Vec4, code string) {
	ctx.pushCodeFont()
	wrappedText(color, code)
	imgui.PopFont()
}

// drawAttempt shows the picture that an attempt has made, and says what happened. If warningIfRight is not empty, the
// attempt is expected to fail, and a right picture gets that warning.
func drawAttempt(experiment debugger.Experiment, attempt debugger.Attempt, warningIfRight string) {
	corner := imgui.CursorScreenPos()
	width := imgui.ContentRegionAvail().X
	size := imgui.Vec2{X: width, Y: width * 9 / 16}
	imgui.Dummy(size)
	list := imgui.WindowDrawList()
	list.AddRectFilled(corner, corner.Add(size), packColor(backdropColor, 1))
	if attempt.Texture != 0 {
		addTexture(list, attempt.Texture, corner, corner.Add(size))
	}

	switch {
	case experiment.Running:
		coloredText(dimColor, "Running…")
	case experiment.Problem != "": // The diagnosis shows the problem.
	case !attempt.Right:
		wrappedText(errorColor, attempt.Effect)
	case warningIfRight != "":
		wrappedText(warningColor, attempt.Effect+warningIfRight)
	default:
		wrappedText(goodColor, attempt.Effect)
	}

	if attempt.Emulated {
		wrappedText(warningColor, "Sharing is EMULATED, on "+attempt.Device)
	} else if attempt.Device != "" {
		wrappedText(dimColor, "The real driver, on "+attempt.Device)
	}
}

// drawDiagnosis shows what viewer watch has found in the mistaken attempt.
func drawDiagnosis(experiment debugger.Experiment) {
	wrong := experiment.Wrong
	switch {
	case experiment.Running:
	case experiment.Problem != "":
		wrappedText(errorColor, experiment.Problem)
	case wrong.Remark != "":
		wrappedText(textColor, wrong.Remark)
	case wrong.Unwatched != "":
		wrappedText(warningColor, "Not checked: "+wrong.Unwatched)
	case len(wrong.Findings) == 0:
		wrappedText(dimColor, "viewer watch has found nothing.")
	}

	for _, finding := range wrong.Findings {
		wrappedText(textColor, finding.Call+": "+finding.Object+": "+finding.Message)
		wrappedText(dimColor, "Fix: "+finding.Fix)
	}
}
