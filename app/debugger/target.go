package debugger

import (
	"errors"
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/render"
)

// Target is the launch that is being debugged. It keeps a snapshot of that launch up to date with frames, edits and sliders, and
// runs the questions about the snapshot between frames, one at a time.
type Target struct {
	// IsBuilding reports whether a new build of a node is on its way.
	IsBuilding func(*workspace.Node) bool

	deps Dependencies

	node   *workspace.Node
	number int         // The launch that was asked for, or 0 for the last.
	line   *wantedLine // It is set until the launch for SelectLine has been found.

	// These describe the selection in one plan.
	plan     *plan.Plan
	launches []engine.Launch
	launch   *engine.Launch
	problem  error

	serial, lastSerial int
	// captured means that the engine has the snapshot. An answer that kills the worker takes the snapshot with it. The next one is
	// then taken under the same serial, so that the fatal question is not asked again.
	captured, lostWorker bool
	fromLaterState       bool

	waiting       []queuedQuery
	working       bool
	hasTexture    bool
	onTextureGone []func()
}

type wantedLine struct {
	path   string
	number int
}

type queuedQuery struct {
	key  string
	work func(engine.Snapshot) (then func())
}

// NewTarget returns a target without a launch.
func NewTarget(deps Dependencies) *Target { return &Target{deps: deps} }

// Select chooses a node's launch by its number, or the last launch with 0. The viewed picture must need the node. A nil node turns
// debugging off.
func (t *Target) Select(node *workspace.Node, number int) {
	t.line = nil
	if node == t.node && number == t.number {
		return
	}
	if node != nil && node == t.node && t.launch != nil && t.launch.Number == launchNumber(t.launches, number) {
		t.number = number
		return
	}
	t.node = node
	t.number = number
	t.forgetLaunch()
	if node == nil {
		t.waiting = nil
	}
	t.deps.Loop.Redraw()
}

// SelectLine chooses a node, and a launch whose kernel reaches a line. The present launch stays if it does.
func (t *Target) SelectLine(node *workspace.Node, path string, line int) {
	number := 0
	if node == t.node {
		number = t.number
	}
	t.Select(node, number)
	t.line = &wantedLine{path: path, number: line}
}

func launchNumber(launches []engine.Launch, wanted int) int {
	if wanted < 1 || wanted > len(launches) {
		return len(launches)
	}
	return wanted
}

func (t *Target) forgetLaunch() {
	t.plan = nil
	t.launches = nil
	t.launch = nil
	t.problem = nil
	t.serial = 0
	t.captured = false
	t.lostWorker = false
}

// Node returns the chosen node, or nil.
func (t *Target) Node() *workspace.Node { return t.node }

// Launches lists the node's launches. It is empty until the node has been planned.
func (t *Target) Launches() []engine.Launch { return t.launches }

// Launch returns the chosen launch.
func (t *Target) Launch() (engine.Launch, bool) {
	if t.launch == nil {
		return engine.Launch{}, false
	}
	return *t.launch, true
}

// Serial is 0 while there is no snapshot. It changes with each new snapshot, after which earlier answers are out of date.
func (t *Target) Serial() int { return t.serial }

// Problem says why there is no snapshot, if there will be none until something changes.
func (t *Target) Problem() error { return t.problem }

// Note says how the snapshot differs from the launch of the shown frame. It is usually empty.
func (t *Target) Note() string {
	if t.serial == 0 || !t.fromLaterState {
		return ""
	}
	return "This launch starts from the state that the shown frame has left. Go to the next frame to see a frame's own launch."
}

// Busy reports whether a snapshot or an answer is on its way.
func (t *Target) Busy() bool {
	return t.working || t.node != nil && t.problem == nil && (t.serial == 0 || t.line != nil || len(t.waiting) > 0)
}

// Ask runs work on another goroutine once there is a snapshot. The function that work returns runs on the window's thread. The
// question replaces one with the same key that is still waiting.
func (t *Target) Ask(key string, work func(engine.Snapshot) (then func())) {
	t.waiting = slices.DeleteFunc(t.waiting, func(q queuedQuery) bool { return q.key == key })
	t.waiting = append(t.waiting, queuedQuery{key, work})
	t.deps.Loop.WakeWithin("debugger", 0)
}

// Draw asks for values as a picture. The texture is valid until the next Draw has succeeded, or until OnTextureGone's functions
// are called.
func (t *Target) Draw(request kerneldebug.ValuesRequest, done func(*render.Texture, *kerneldebug.PixelValues, error)) {
	t.Ask("the picture", func(s engine.Snapshot) func() {
		pending, err := s.Evaluate(request)
		return func() {
			var texture *render.Texture
			if err == nil && t.node == nil {
				err = errors.New("debugging has been turned off")
			}
			if err == nil {
				texture, err = t.deps.Engine.DrawValues(pending)
			}
			t.hasTexture = t.hasTexture || err == nil
			done(texture, pending.Values, err)
		}
	})
}

// OnTextureGone adds a function to call when the texture of Draw is freed, as it is by a switch of the route.
func (t *Target) OnTextureGone(callback func()) { t.onTextureGone = append(t.onTextureGone, callback) }

// BeforeFrame must be called before a frame starts. The frame then renews the snapshot.
func (t *Target) BeforeFrame() { t.findLaunch() }

// AfterFrame must be called when a frame has ended.
func (t *Target) AfterFrame(frame *engine.Frame, err error) {
	switch {
	case t.launch == nil:
	case err != nil: // The worker may be gone, or the frame may not have come as far as the launch.
		t.captured = false
		t.problem = nil
	case frame.Captures(*t.launch):
		t.fromLaterState = false
		t.noteSnapshot()
	}
}

func (t *Target) noteSnapshot() {
	t.captured = true
	t.problem = nil
	if !t.lostWorker || t.serial == 0 {
		t.lastSerial++
		t.serial = t.lastSerial
	}
	t.deps.Loop.Redraw()
}

// findLaunch looks the selection up in the engine's plan, and has the frames capture it. The engine must be idle.
func (t *Target) findLaunch() {
	e := t.deps.Engine
	e.NoFusion = t.node != nil
	if t.plan == e.Plan {
		return
	}
	t.forgetLaunch()
	e.Captured = nil
	if t.node == nil || t.node.RunsOnGL() && t.IsBuilding(t.node) { // A shader is being translated for the debugger.
		return
	}

	t.plan = e.Plan
	index := e.Graph.IndexOf(t.node)
	if index < 0 {
		t.problem = errors.New(t.node.Label() + " does not run")
		return
	}
	if e.IsFused(index) {
		t.deps.Player.Replan()
		return
	}
	t.launches, t.problem = e.Launches(index)
	if t.problem == nil {
		t.launch = &t.launches[launchNumber(t.launches, t.number)-1]
		e.Captured = []engine.Launch{*t.launch}
	}
}

// Update starts the next piece of work. The player must be idle.
func (t *Target) Update() {
	e := t.deps.Engine
	player := t.deps.Player
	if t.hasTexture && (t.node == nil || !e.HasValuesTexture()) {
		t.hasTexture = false
		for _, callback := range t.onTextureGone {
			callback()
		}
		e.DropValuesTexture()
	}
	if !player.HasCurrentPlan() {
		e.NoFusion = t.node != nil
		return
	}

	t.findLaunch()
	t.captured = t.captured && e.HoldsSnapshots()
	switch {
	case t.launch == nil || t.problem != nil || player.Seeking():
	case t.line != nil:
		t.findLine()
	case t.captured && len(t.waiting) > 0:
		t.askNext()
	case !t.captured && (player.UpToDate() || player.Halted()):
		t.capture()
	}
}

// findLine chooses the launch for SelectLine. With several kernels, that takes clang.
func (t *Target) findLine() {
	line := t.line
	launches := t.launches
	current := *t.launch
	if !slices.ContainsFunc(launches, func(l engine.Launch) bool { return l.Kernel != current.Kernel }) {
		t.line = nil
		t.Update()
		return
	}

	t.run(func(engine.Snapshot) func() {
		// The present launch goes last, where it is preferred.
		found, err := t.deps.Engine.LaunchOfLine(append(slices.Clone(launches), current), line.path, line.number)
		return func() {
			if t.line != line {
				return
			}
			t.line = nil
			if err == nil && found.Number != current.Number {
				t.Select(t.node, found.Number)
			}
		}
	})
}

func (t *Target) askNext() {
	next := t.waiting[0]
	t.waiting = t.waiting[1:]
	t.lostWorker = false
	t.run(func(s engine.Snapshot) func() {
		then := next.work(s)
		return func() {
			t.lostWorker = !t.deps.Engine.HoldsSnapshots()
			if then != nil {
				then()
			}
		}
	})
}

func (t *Target) run(work func(engine.Snapshot) (then func())) {
	t.working = true
	t.deps.Player.Ask(*t.launch, func(s engine.Snapshot) func() {
		then := work(s)
		return func() {
			t.working = false
			then()
		}
	})
}

// capture takes a snapshot of a launch that no frame is about to run.
func (t *Target) capture() {
	launch := t.launch
	changesState := slices.ContainsFunc(launch.Arguments, func(a engine.LaunchArgument) bool { return a.Written && a.Role.Geometry() })
	t.working = true
	t.deps.Player.Capture(*launch, func(err error) {
		t.working = false
		switch {
		case t.launch != launch:
		case err != nil:
			t.problem = err
			t.serial = 0
			t.deps.Loop.Redraw()
		default:
			t.fromLaterState = changesState && t.deps.Player.Shown().Frame > 0
			t.noteSnapshot()
		}
	})
}
