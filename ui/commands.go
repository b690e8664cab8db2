package ui

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/render"
)

// command is an entry of a menu, and may have a shortcut.
type command struct {
	name    string
	run     func()
	enabled func() bool        // If it is nil, the command is always enabled.
	checked func() bool        // If it is nil, the entry has no check mark.
	icon    func(iconPainter)  // If it is set, the debugger's toolbar has a button for the command.
	submenu func(*drawContext) // If it is set, the entry opens a submenu, which this function draws.

	keys         string    // The shortcut as it is shown.
	chord        imgui.Key // The shortcut's key and modifiers.
	repeats      bool      // Holding the key down runs the command again and again.
	editorHasKey bool      // The editor has the same shortcut, and takes it while the user is typing.
}

// separator is a line between the entries of a menu.
var separator = command{}

const (
	ctrl  = imgui.ModCtrl
	shift = imgui.ModShift
)

func (c command) isEnabled() bool { return c.enabled == nil || c.enabled() }

type menu struct {
	name     string
	commands []command
}

// menus holds every command. The menu bar, the keyboard and the list of shortcuts all work from it.
type menus struct {
	file, edit, view, run, debug, window, help menu
}

// newMenus builds the commands. There is no viewer yet, so a command must not read ctx.viewer until it runs.
func newMenus(ctx *drawContext, d *dock, source *sourcePanel, p *prefs) *menus {
	m := &menus{
		file:   menu{"File", fileCommands(ctx, source)},
		edit:   menu{"Edit", editCommands(ctx, source)},
		view:   menu{"View", viewCommands(ctx)},
		run:    menu{"Run", runCommands(ctx)},
		debug:  menu{"Debug", debugCommands(ctx, source)},
		window: menu{"Window", windowCommands(d, p)},
	}
	m.help = menu{"Help", helpCommands(ctx, m)}
	return m
}

// inOrder returns the menus from left to right.
func (m *menus) inOrder() [7]menu {
	return [...]menu{m.file, m.edit, m.view, m.run, m.debug, m.window, m.help}
}

func fileCommands(ctx *drawContext, source *sourcePanel) []command {
	hasPicture := func() bool { return ctx.status.HasPicture }
	hasSource := func() bool { return source.current != nil }
	return []command{
		{name: "New kernel", keys: "Ctrl+N", chord: ctrl | imgui.KeyN, run: func() { newKernel(ctx, "") }},
		{name: "Gallery…", keys: "Ctrl+G", chord: ctrl | imgui.KeyG, run: func() { ctx.openDialog(galleryDialogName) }},
		{name: "Open…", keys: "Ctrl+O", chord: ctrl | imgui.KeyO, run: func() { askToOpen(ctx) }},
		{name: "Open recent", submenu: drawRecentMenu},
		{
			name: "Next file in the folder", keys: "Page Down", chord: imgui.KeyPageDown, repeats: true,
			run: func() { ctx.viewer.Inputs.StepFolder(1) },
		},
		{
			name: "Previous file", keys: "Page Up", chord: imgui.KeyPageUp, repeats: true,
			run: func() { ctx.viewer.Inputs.StepFolder(-1) },
		},
		separator,
		{name: "Save source", keys: "Ctrl+S", chord: ctrl | imgui.KeyS, run: func() { saveSource(ctx, source.current) }},
		{name: "Save source as…", enabled: hasSource, run: func() { askToSaveSource(ctx, source.current) }},
		{name: "Save pipeline", keys: "Ctrl+Shift+S", chord: ctrl | shift | imgui.KeyS, run: func() { savePipeline(ctx) }},
		{name: "Save pipeline as…", run: func() { askToSavePipeline(ctx) }},
		separator,
		{
			name: "Export picture…", keys: "Ctrl+E", chord: ctrl | imgui.KeyE, enabled: hasPicture,
			run: func() { askToExportPicture(ctx) },
		},
		{
			name: "Export sequence or video…", keys: "Ctrl+Shift+E", chord: ctrl | shift | imgui.KeyE, enabled: hasPicture,
			run: func() { askToExportFrames(ctx) },
		},
		{
			name: "Copy render command", keys: "Ctrl+Shift+C", chord: ctrl | shift | imgui.KeyC, enabled: hasPicture,
			run: func() { copyRenderCommand(ctx) },
		},
		separator,
		{name: "Quit", keys: "Ctrl+Q", chord: ctrl | imgui.KeyQ, run: func() { ctx.viewer.RequestExit() }},
	}
}

func editCommands(ctx *drawContext, source *sourcePanel) []command {
	first := []command{
		{
			name: "Undo", keys: "Ctrl+Z", chord: ctrl | imgui.KeyZ, editorHasKey: true, repeats: true,
			enabled: func() bool { return ctx.viewer.Document.History.CanUndo() },
			run:     func() { ctx.viewer.Graph.Undo() },
		},
		{
			name: "Redo", keys: "Ctrl+Shift+Z", chord: ctrl | shift | imgui.KeyZ, editorHasKey: true, repeats: true,
			enabled: func() bool { return ctx.viewer.Document.History.CanRedo() },
			run:     func() { ctx.viewer.Graph.Redo() },
		},
		separator,
		{name: "Go to the source", keys: "E", chord: imgui.KeyE, run: func() { ctx.goToSource(source.current, 0, 0) }},
	}
	rest := []command{
		{name: "Go to the next problem", keys: "F8", chord: imgui.KeyF8, run: func() { source.goToNextMark(ctx) }},
		{
			name:    "Give up unsaved source",
			enabled: func() bool { return source.current != nil && source.current.Dirty() },
			run:     func() { ctx.viewer.Saver.RevertSource(source.current) },
		},
		separator,
		{name: "Add a node…", keys: "Shift+A", chord: shift | imgui.KeyA, run: func() { askForNode(ctx) }},
		{name: "Bypass the selected nodes", keys: "Ctrl+B", chord: ctrl | imgui.KeyB, run: func() { bypassSelectedNodes(ctx) }},
		{name: "Group the selected nodes", keys: "Ctrl+J", chord: ctrl | imgui.KeyJ, run: func() { groupSelectedNodes(ctx) }},
		{name: "Delete the selection", keys: "Delete", chord: imgui.KeyDelete, run: func() { deleteSelection(ctx) }},
		{name: "Fit the graph", keys: "Shift+F", chord: shift | imgui.KeyF, run: ctx.graphView.fit},
		{name: "Tidy the graph", keys: "Shift+T", chord: shift | imgui.KeyT, run: ctx.graphView.tidy},
		{name: "Tall graph, or low", keys: "Shift+Space", chord: shift | imgui.KeySpace, run: ctx.toggleTallGraph},
		{
			name:    "Thumbnails in the graph",
			checked: func() bool { return !ctx.graphView.thumbnailsHidden },
			run:     func() { ctx.graphView.thumbnailsHidden = !ctx.graphView.thumbnailsHidden },
		},
	}
	return slices.Concat(first, sourceCommands(ctx, source), rest)
}

func viewCommands(ctx *drawContext) []command {
	look := func() *render.Look { return ctx.viewer.Inspector.Look() }
	channel := func(name, keys string, key imgui.Key, c render.Channel) command {
		return command{
			name: name, keys: keys, chord: key,
			checked: func() bool { return look().Channel == c },
			run:     func() { toggleMode(&look().Channel, c) },
		}
	}
	comparison := func(name, keys string, key imgui.Key, c inspector.Comparison) command {
		return command{
			name: name, keys: keys, chord: key,
			checked: func() bool { return ctx.request.Compare == c },
			run: func() {
				toggleMode(&ctx.request.Compare, c)
				ctx.showPanel(comparePanelName)
			},
		}
	}
	return []command{
		{name: "Fit", keys: "F", chord: imgui.KeyF, run: func() { ctx.viewer.Navigator.Reset() }},
		{name: "Actual size", keys: "1", chord: imgui.Key1, run: func() { ctx.viewer.Viewport.ActualSize() }},
		{name: "Zoom in", keys: "=", chord: imgui.KeyEqual, repeats: true, run: func() { zoomAtCentre(ctx, 2) }},
		{name: "Zoom out", keys: "-", chord: imgui.KeyMinus, repeats: true, run: func() { zoomAtCentre(ctx, 0.5) }},
		separator,
		channel("Red", "R", imgui.KeyR, render.Red),
		channel("Green", "G", imgui.KeyG, render.Green),
		channel("Blue", "B", imgui.KeyB, render.Blue),
		channel("Alpha", "A", imgui.KeyA, render.Alpha),
		channel("Luma", "L", imgui.KeyL, render.Luma),
		{name: "Brighter", keys: "]", chord: imgui.KeyRightBracket, repeats: true, run: func() { look().Exposure += 0.5 }},
		{name: "Darker", keys: "[", chord: imgui.KeyLeftBracket, repeats: true, run: func() { look().Exposure -= 0.5 }},
		{name: "Plain look", keys: "0", chord: imgui.Key0, run: func() { *look() = render.DefaultLook() }},
		{
			name: "Mark the pixels of findings", keys: "M", chord: imgui.KeyM,
			checked: func() bool { return !ctx.marksHidden },
			run:     func() { ctx.marksHidden = !ctx.marksHidden },
		},
		separator,
		comparison("Wipe", "W", imgui.KeyW, inspector.Wipe),
		comparison("Side by side", "S", imgui.KeyS, inspector.SideBySide),
		comparison("Flicker", "K", imgui.KeyK, inspector.Flicker),
		comparison("Difference", "D", imgui.KeyD, inspector.Difference),
		{name: "Pin this result", keys: "P", chord: imgui.KeyP, run: func() { compareWith(ctx, pinnedReference) }},
	}
}

// toggleMode switches to a mode. If that mode is already on, it switches to the default mode, which is zero.
func toggleMode[T ~int](current *T, mode T) {
	if *current == mode {
		mode = 0
	}
	*current = mode
}

func runCommands(ctx *drawContext) []command {
	return []command{
		{name: "Play or pause", keys: "Space", chord: imgui.KeySpace, run: func() { ctx.viewer.Player.Play(!ctx.status.Playing) }},
		{name: "Next frame, or file", keys: "Right", chord: imgui.KeyRightArrow, repeats: true, run: func() { step(ctx, 1) }},
		{name: "Previous frame, or file", keys: "Left", chord: imgui.KeyLeftArrow, repeats: true, run: func() { step(ctx, -1) }},
		{name: "First frame", keys: "Home", chord: imgui.KeyHome, run: func() { ctx.viewer.Player.Rewind() }},
		{name: "Next keyframe", keys: "Up", chord: imgui.KeyUpArrow, repeats: true, run: func() { goToKey(ctx, 1) }},
		{name: "Previous keyframe", keys: "Down", chord: imgui.KeyDownArrow, repeats: true, run: func() { goToKey(ctx, -1) }},
		{
			name: "Timeline for a still picture", keys: "T", chord: imgui.KeyT,
			checked: func() bool { return ctx.timeline.wanted },
			run:     func() { ctx.timeline.wanted = !ctx.timeline.wanted },
		},
		{
			name: "Stop a slow frame", keys: "Ctrl+.", chord: ctrl | imgui.KeyPeriod,
			enabled: func() bool { return ctx.status.Slow > 0 },
			run:     func() { ctx.viewer.Player.Stop() },
		},
		separator,
		{
			name: "Check the kernels for bugs", keys: "F7", chord: imgui.KeyF7,
			checked: func() bool { return ctx.status.Checking },
			run: func() {
				ctx.viewer.Player.SetChecking(!ctx.status.Checking)
				ctx.showPanel(problemsPanelName)
			},
		},
	}
}

func windowCommands(d *dock, p *prefs) (commands []command) {
	for i, l := range layouts {
		commands = append(commands, command{
			name: string(l.name) + " layout", keys: layoutKeys(i), chord: ctrl | (imgui.Key1 + imgui.Key(i)),
			checked: func() bool { return d.layout.name == l.name },
			run:     func() { d.chooseLayout(l.name) },
		})
	}
	commands = append(commands, command{name: "Reset this layout", run: d.reset}, separator)

	for _, entry := range d.panels {
		commands = append(commands, command{
			name:    string(entry.name),
			checked: func() bool { return !d.closed[entry.name] },
			run:     func() { d.toggle(entry.name) },
		})
	}
	return append(commands,
		separator,
		command{
			name: "Hide all panels", keys: "H", chord: imgui.KeyH,
			checked: func() bool { return d.hidden },
			run:     func() { d.hidden = !d.hidden },
		},
		command{name: "Larger text", keys: "Ctrl+=", chord: ctrl | imgui.KeyEqual, run: func() { p.changeZoom(1) }},
		command{name: "Smaller text", keys: "Ctrl+-", chord: ctrl | imgui.KeyMinus, run: func() { p.changeZoom(-1) }},
	)
}

func helpCommands(ctx *drawContext, all *menus) []command {
	return []command{
		{name: "Search all commands…", keys: "Ctrl+Shift+P", chord: ctrl | shift | imgui.KeyP, run: func() { askForCommand(ctx, all) }},
		{name: "Shortcuts", keys: "? or F1", chord: imgui.KeyF1, run: func() { ctx.openDialog(shortcutsDialogName) }},
		{name: string(labDialogName) + "…", run: func() { ctx.openDialog(labDialogName) }},
	}
}
