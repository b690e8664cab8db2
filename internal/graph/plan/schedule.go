package plan

import "slices"

// Task is a run of steps that is skipped or run as a whole: a node, or a conversion on its own.
type Task struct {
	Node                int   // the node whose controls it reads; -1 for none
	Fused               []int // the other nodes whose work it does
	After               []int // the tasks whose output it reads
	Files               []int // the input files that it reads
	UsesClock           bool  // its output changes when the clock advances
	UsesMouse           bool
	UsesCamera          bool // it draws geometry, and so depends on the camera
	MovesGeometry       bool
	ChangesState        bool // it changes geometry or state in place, so running it again is not the same as having run it
	Kept                bool // what it writes outlasts the frame
	WritesResult        bool
	NeededByLaterFrames bool // later frames need it, whether or not this frame is shown
}

// FrameScope is how much of a frame is wanted.
type FrameScope uint8

// The goals.
const (
	Show    FrameScope = iota // the results
	Advance                   // only what later frames build on
	Redraw                    // the results, but without moving any geometry
	Refresh                   // the results, but without changing any state; the outputs of nodes with state must be those of the last frame
)

// Schedule picks the tasks that a frame needs. A task runs if its inputs have changed, or if a task that runs reads
// its output and that output has not been kept. A Schedule allocates nothing after the first frame.
type Schedule struct {
	tasks []Task
	stale []bool // by task: its inputs have changed since it ran
	lost  []bool // by task: the result that it wrote has been taken away
	skip  []bool

	// The values of the last frame.
	frame    int
	mouse    [4]float64
	drag     [4]float64
	controls [][]float64 // by node, with all its controls' components in one list

	flat []float64 // a reused buffer for one node's controls
}

// NewSchedule returns a schedule in which no task has run yet.
func NewSchedule(p *Plan) *Schedule {
	n := len(p.Tasks)
	return &Schedule{tasks: p.Tasks, stale: slices.Repeat([]bool{true}, n), lost: make([]bool, n), skip: make([]bool, n)}
}

func (s *Schedule) invalidate(changed func(*Task) bool) {
	for i := range s.tasks {
		s.stale[i] = s.stale[i] || changed(&s.tasks[i])
	}
}

// InvalidateAll makes every task run again.
func (s *Schedule) InvalidateAll() { s.invalidate(func(*Task) bool { return true }) }

// ClockAdvanced notes that time has passed, even if the frame number is the same.
func (s *Schedule) ClockAdvanced() { s.invalidate(func(t *Task) bool { return t.UsesClock }) }

// FileChanged notes that an input file has new pixels.
func (s *Schedule) FileChanged(file int) {
	s.invalidate(func(t *Task) bool { return slices.Contains(t.Files, file) })
}

// CameraMoved notes that the camera has moved.
func (s *Schedule) CameraMoved() { s.invalidate(func(t *Task) bool { return t.UsesCamera }) }

// ResultsTaken notes that the results' memory no longer holds them.
func (s *Schedule) ResultsTaken() {
	for i, t := range s.tasks {
		s.lost[i] = t.WritesResult
	}
}

// invalidateChanged marks the tasks as stale that depend on a value which differs from the last frame's.
func (s *Schedule) invalidateChanged(v *Values) {
	if v.Frame != s.frame {
		s.ClockAdvanced()
	}
	if v.Mouse != s.mouse || v.Drag != s.drag {
		s.invalidate(func(t *Task) bool { return t.UsesMouse })
	}
	s.frame = v.Frame
	s.mouse = v.Mouse
	s.drag = v.Drag

	for node, controls := range v.Controls {
		s.flat = s.flat[:0]
		if node == len(s.controls) {
			s.controls = append(s.controls, nil)
		}
		for _, values := range controls {
			s.flat = append(s.flat, values...)
		}
		if !slices.Equal(s.flat, s.controls[node]) {
			s.controls[node] = append(s.controls[node][:0], s.flat...)
			s.invalidate(func(t *Task) bool { return t.Node == node || slices.Contains(t.Fused, node) })
		}
	}
}

// Choose sets v.Skip for a frame. From then on the schedule treats the chosen tasks as done.
func (s *Schedule) Choose(v *Values, goal FrameScope) {
	s.spreadStaleness(v)
	for i, t := range s.tasks {
		wanted := t.NeededByLaterFrames && s.stale[i] || t.WritesResult && goal != Advance && (s.stale[i] || s.lost[i])
		s.skip[i] = !wanted
	}
	s.addWriters(len(s.tasks), goal)
	v.Skip = s.skip
}

// ChooseUpTo is like Choose for a frame that is only to prepare one task's inputs, and to run that task on copies. So the task
// itself is not treated as done.
func (s *Schedule) ChooseUpTo(v *Values, task int, goal FrameScope) {
	s.spreadStaleness(v)
	for i := range s.skip {
		s.skip[i] = i != task
	}
	s.addWritersOf(task)
	s.addWriters(task, goal)
	v.Skip = s.skip
}

// spreadStaleness marks the tasks whose inputs have changed, and the tasks that read their outputs.
func (s *Schedule) spreadStaleness(v *Values) {
	s.invalidateChanged(v)
	for i, t := range s.tasks {
		for _, before := range t.After {
			s.stale[i] = s.stale[i] || s.stale[before]
		}
	}
}

// addWriters goes backwards through the tasks before end. It marks each chosen task as done, and chooses the writers that it needs.
func (s *Schedule) addWriters(end int, goal FrameScope) {
	for i := end - 1; i >= 0; i-- {
		if goal >= Redraw && s.tasks[i].MovesGeometry || goal == Refresh && s.tasks[i].ChangesState {
			s.skip[i] = true
			s.stale[i] = false
		}
		if s.skip[i] {
			continue
		}
		s.stale[i] = false
		s.lost[i] = false
		s.addWritersOf(i)
	}
}

// addWritersOf chooses the tasks whose output a task reads, if that output is stale or was not kept.
func (s *Schedule) addWritersOf(task int) {
	for _, before := range s.tasks[task].After {
		s.skip[before] = s.skip[before] && !s.stale[before] && s.tasks[before].Kept
	}
}
