package ui

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/compute/kerneldebug"
)

// debuggerPanel shows the work-item that is being stepped through. Below a row that chooses the work-item and the step, it has
// three columns: the call stack, the variables, and tabs for the loop, the reads and the breakpoints.
type debuggerPanel struct {
	variables variablesView
	loop      loopView
	fields    textFields

	frame    int // The selected frame of the stack, counted from the innermost.
	position int // The step at which that frame was selected.
}

func (p *debuggerPanel) draw(ctx *drawContext) {
	session := ctx.viewer.Debugger
	if !session.On() {
		wrappedText(dimColor, "Press F5 or Ctrl+click a pixel to step through it. While the debugger is on, select an expression "+
			"in the source, or rest the pointer on a variable, to see its value for every pixel.")
		drawBreakpointList(ctx)
		return
	}

	p.drawHeader(ctx)
	drawDebuggerNotes(ctx)
	if session.Stepper.Record() == nil {
		drawBreakpointList(ctx)
		return
	}
	if session.Stepper.Position() != p.position || p.frame >= len(session.Stepper.Stack()) {
		p.position = session.Stepper.Position()
		p.frame = 0
	}
	p.drawColumns(ctx)
}

func (p *debuggerPanel) drawHeader(ctx *drawContext) {
	session := ctx.viewer.Debugger
	if name := session.WayBack(); name != "" {
		if imgui.Button("← Back") {
			session.GoBack()
		}
		tooltip("Back to " + name + ": Alt+Left")
		imgui.SameLine()
	}
	imgui.AlignTextToFramePadding()
	if session.Node() == nil {
		plainText("This picture is an input, so no kernel makes it.")
		return
	}
	coloredText(accentColor, session.Node().Label())
	drawLaunchChoice(ctx)
	p.drawItemChoice(ctx)

	record := session.Stepper.Record()
	if record == nil {
		return
	}
	imgui.SameLine()
	coloredText(dimColor, fmt.Sprintf("work-item (%d, %d)", record.Item[0], record.Item[1]))
	imgui.SameLine()
	step := int32(session.Stepper.Position() + 1)
	imgui.SetNextItemWidth(-1)
	if countSlider("##step", &step, 1, int32(len(record.Steps)), fmt.Sprintf("step %%d of %d", len(record.Steps))) {
		session.Stepper.GoTo(int(step) - 1)
	}
}

// drawLaunchChoice lets the user choose among the launches of a node that has several.
func drawLaunchChoice(ctx *drawContext) {
	launches := ctx.viewer.DebugTarget.Launches()
	current, known := ctx.viewer.DebugTarget.Launch()
	if len(launches) < 2 || !known {
		return
	}
	var names []string
	for _, launch := range launches {
		names = append(names, debugger.LaunchName(launch))
	}
	imgui.SameLine()
	if picked := dropDown("launch", debugger.LaunchName(current), names, ctx.px(220)); picked >= 0 {
		ctx.viewer.Debugger.SelectLaunch(launches[picked].Number)
	}
}

// drawItemChoice draws the field of the pixel. A launch that makes geometry has the number of a work-item instead.
func (p *debuggerPanel) drawItemChoice(ctx *drawContext) {
	session := ctx.viewer.Debugger
	launch, known := ctx.viewer.DebugTarget.Launch()
	if !known {
		return
	}
	name := "pixel"
	hint := "x, y"
	var value string
	if at, found := session.Stepper.Pixel(launch.Size); found {
		value = fmt.Sprintf("%d, %d", at.X, at.Y)
	}
	if launch.IsGeometry {
		name = "element"
		hint = "number"
		if record := session.Stepper.Record(); record != nil {
			value = fmt.Sprint(record.Index)
		}
	}

	imgui.SameLine()
	plainText(name)
	imgui.SameLine()
	typed, done := p.fields.edit("##item", hint, value, ctx.px(90))
	if !done {
		return
	}
	var at image.Point
	switch count, _ := fmt.Sscan(strings.ReplaceAll(typed, ",", " "), &at.X, &at.Y); count {
	case 1:
		session.DebugItem(kerneldebug.WithIndex(at.X))
	case 2:
		session.DebugPixel(at, launch.Size)
	default:
		ctx.viewer.Messages.Warn(fmt.Errorf("%q is neither a pixel, such as 10, 20, nor the number of a work-item", typed))
	}
}

// drawDebuggerNotes says why there is no record, or what the record leaves out.
func drawDebuggerNotes(ctx *drawContext) {
	session := ctx.viewer.Debugger
	target := ctx.viewer.DebugTarget
	record := session.Stepper.Record()
	switch problem := cmp.Or(target.Problem(), session.Stepper.Problem()); {
	case problem != nil:
		wrappedText(errorColor, problem.Error())
	case record != nil || session.Node() == nil:
	case session.Stepper.HasChoice():
		coloredText(dimColor, "Recording the work-item…")
	default:
		coloredText(dimColor, "Click a pixel or a vertex to step through it.")
	}

	notes := []string{target.Note()}
	if record != nil {
		notes = append(notes, record.Notes...)
		if count := record.Steps[session.Stepper.Position()].LeftOut; count > 0 {
			notes = append(notes, fmt.Sprintf("%d statements that ran just before this step are not in the record.", count))
		}
	}
	if picture := session.Probe.Shown(); picture != nil {
		notes = append(notes, picture.Values.Notes...)
	}
	if search := session.Breakpoints.Search(); search != nil {
		drawSearchOutcome(ctx, search)
		notes = append(notes, search.Matches.Notes...)
	}
	for i, note := range notes {
		if note != "" && !slices.Contains(notes[:i], note) {
			wrappedText(warningColor, note)
		}
	}
}

func (p *debuggerPanel) drawColumns(ctx *drawContext) {
	const flags = imgui.TableFlagsResizable | imgui.TableFlagsBordersInnerV
	size := imgui.Vec2{Y: max(imgui.ContentRegionAvail().Y-ctx.px(6), ctx.px(60))}
	if !imgui.BeginTableV("debugger columns", 3, flags, imgui.Vec2{}, 0) {
		return
	}
	defer imgui.EndTable()
	imgui.TableSetupColumnV("stack", imgui.TableColumnFlagsWidthStretch, 0.15, 0)
	imgui.TableSetupColumnV("variables", imgui.TableColumnFlagsWidthStretch, 0.39, 0)
	imgui.TableSetupColumnV("details", imgui.TableColumnFlagsWidthStretch, 0.46, 0)

	column := func(id string, drawContent func()) {
		imgui.TableNextColumn()
		// A button in an earlier column may have left the node.
		if imgui.BeginChildStrV(id, size, 0, imgui.WindowFlagsNoScrollbar) && ctx.viewer.Debugger.Stepper.Record() != nil {
			drawContent()
		}
		imgui.EndChild()
	}
	column("stack", func() { p.drawStack(ctx) })
	column("variables", func() { p.variables.draw(ctx, p.frame) })
	column("details", func() { p.drawDetails(ctx) })
}

// drawStack lists the calls. A click on a call shows its line and its variables.
func (p *debuggerPanel) drawStack(ctx *drawContext) {
	imgui.AlignTextToFramePadding()
	coloredText(dimColor, "Call stack")
	for i, frame := range ctx.viewer.Debugger.Stepper.Stack() {
		if listRow(i, fmt.Sprintf("%s, line %d", frame.Function, frame.Line), i == p.frame, 0) {
			p.frame = i
			ctx.showPlace(frame.Place)
		}
		tooltip(fmt.Sprint(frame.Path, ":", frame.Line))
	}
}

func (p *debuggerPanel) drawDetails(ctx *drawContext) {
	if !imgui.BeginTabBarV("details", imgui.TabBarFlagsDrawSelectedOverline) {
		return
	}
	tab := func(name string, drawContent func(*drawContext)) {
		if imgui.BeginTabItem(name) {
			drawContent(ctx)
			imgui.EndTabItem()
		}
	}
	tab("Loop", p.loop.draw)
	tab("Reads", drawReadList)
	tab("Breakpoints", drawBreakpointList)
	imgui.EndTabBar()
}
