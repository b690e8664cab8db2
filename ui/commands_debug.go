package ui

import (
	"image"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
)

// debugCommands returns the Debug menu. The commands that have an icon are in the toolbar too.
func debugCommands(ctx *drawContext, source *sourcePanel) []command {
	session := func() *debugger.Session { return ctx.viewer.Debugger }
	isOn := func() bool { return session().On() }
	hasRecord := func() bool { return session().Stepper.Record() != nil }
	hasSource := func() bool { return source.current != nil }
	move := func(name, keys string, chord imgui.Key, icon func(iconPainter), m replay.StepCommand) command {
		return command{
			name: name, keys: keys, chord: chord, icon: icon, repeats: true, enabled: hasRecord,
			run: func() { session().Stepper.Move(m) },
		}
	}
	atCursor := func(act func(replay.Place)) func() {
		return func() {
			if place, found := source.cursorPlace(ctx); found {
				act(place)
			}
		}
	}

	return []command{
		{name: "Debug, or continue", keys: "F5", chord: imgui.KeyF5, icon: playIcon, run: func() { debugOrContinue(ctx) }},
		move("Step over", "F10", imgui.KeyF10, stepOverIcon, replay.StepOver),
		move("Step in", "F11", imgui.KeyF11, stepInIcon, replay.StepIn),
		move("Step out", "Shift+F11", shift|imgui.KeyF11, stepOutIcon, replay.StepOut),
		{
			name: "Run to the cursor's line", keys: "Ctrl+F10", chord: ctrl | imgui.KeyF10, icon: stepIcon, enabled: hasRecord,
			run: atCursor(func(place replay.Place) { session().Stepper.RunTo(place) }),
		},
		move("Step back", "Shift+F10", shift|imgui.KeyF10, stepBackIcon, replay.BackOver),
		move("Step back into a call", "Ctrl+F11", ctrl|imgui.KeyF11, nil, replay.BackIn),
		{
			name: "Continue backwards", keys: "Ctrl+F5", chord: ctrl | imgui.KeyF5, icon: reverseIcon, enabled: hasRecord,
			run: func() { session().Stepper.Continue(replay.Backward) },
		},
		{
			name: "Stop debugging", keys: "Shift+F5", chord: shift | imgui.KeyF5, icon: stopIcon, enabled: isOn,
			run: func() { session().Stop() },
		},
		separator,
		{
			name: "Breakpoint", keys: "F9", chord: imgui.KeyF9, enabled: hasSource,
			run: atCursor(func(place replay.Place) { session().Breakpoints.Toggle(place) }),
		},
		{
			name: "Breakpoint with a condition…", keys: "Shift+F9", chord: shift | imgui.KeyF9, enabled: hasSource,
			run: atCursor(func(place replay.Place) { source.condition.open(ctx, place) }),
		},
		separator,
		{
			name: "Selection as a picture", keys: "Ctrl+P", chord: ctrl | imgui.KeyP, enabled: hasSource,
			run: func() { source.probeAtCursor(ctx) },
		},
		{
			name: "Heat map", keys: "Ctrl+H", chord: ctrl | imgui.KeyH,
			checked: func() bool { return session().Probe.HeatMapChosen() },
			run:     func() { toggleHeatMap(ctx) },
		},
		{name: "Zoom to the pixel", keys: "Z", chord: imgui.KeyZ, enabled: isOn, run: func() { zoomToDebuggedPixel(ctx) }},
		{
			name: "Back from a followed read", keys: "Alt+Left", chord: imgui.ModAlt | imgui.KeyLeftArrow,
			enabled: func() bool { return session().WayBack() != "" },
			run:     func() { session().GoBack() },
		},
	}
}

// debugOrContinue goes on to the next breakpoint. If no work-item has been chosen, it starts with the middle pixel.
func debugOrContinue(ctx *drawContext) {
	session := ctx.viewer.Debugger
	size := ctx.status.Size
	switch {
	case session.Stepper.HasChoice():
		session.Stepper.Continue(replay.Forward)
	case ctx.status.HasPicture:
		debugPixel(ctx, image.Pt(size.W/2, size.H/2))
	default:
		session.DebugItem(kerneldebug.WithIndex(0))
	}
}

func toggleHeatMap(ctx *drawContext) {
	if probe := ctx.viewer.Debugger.Probe; probe.HeatMapChosen() {
		probe.HidePicture()
	} else {
		probe.ShowHeatMap()
	}
}

func zoomToDebuggedPixel(ctx *drawContext) {
	if p, found := ctx.viewer.Debugger.Stepper.Pixel(ctx.status.Size); found && !ctx.viewer.ShowsVertices() {
		ctx.viewer.Viewport.Reveal(p)
	}
}

// drawDebugButtons draws the toolbar in the menu bar. While the debugger is off, it is a single button.
func drawDebugButtons(ctx *drawContext, commands []command) {
	if !ctx.viewer.Debugger.On() {
		if buttonWithTooltip("Debug a pixel", "Step through the kernel, and see any expression as a picture: F5") {
			debugOrContinue(ctx)
		}
		return
	}

	imgui.PushStyleVarX(imgui.StyleVarItemSpacing, ctx.px(3))
	defer imgui.PopStyleVar()
	for _, c := range commands {
		if c.icon == nil {
			continue
		}
		imgui.BeginDisabledV(!c.isEnabled())
		pressed := iconButton(c.name, c.icon, c.name+": "+c.keys)
		imgui.EndDisabled()
		if pressed {
			c.run()
		}
	}
}
