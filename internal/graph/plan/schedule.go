package plan

import "slices"

// Task is a run of steps that is skipped or done as a whole: a node, or a conversion on its own.
type Task struct {
	Node    int   // whose controls it reads; -1 for none
	Fused   []int // the other nodes whose work it does
	After   []int // the tasks whose output it reads
	Files   []int
	Clocked bool
	Pointed bool
	Draws   bool // it reads the camera
	Moves   bool // it moves geometry
	Kept    bool // what it writes outlasts the frame
	Shown   bool // it writes a result
	Carried bool // later frames need it, whether or not this one is shown
}

// Goal is how much of a frame is wanted.
type Goal uint8

// The goals.
const (
	Show   Goal = iota
	Carry       // only what later frames build on
	Redraw      // as Show, but geometry stays as it is
)

// Schedule picks the tasks that a frame needs: those whose inputs have changed, and those whose output they read
// where that has not been kept. It allocates nothing after the first frame.
type Schedule struct {
	tasks       []Task
	stale, lost []bool
	skip        []bool
	frame       int
	mouse       [4]float64
	controls    [][]float64 // by node, end to end
	flat        []float64
}

// NewSchedule starts with nothing done.
func NewSchedule(p *Plan) *Schedule {
	n := len(p.Tasks)
	return &Schedule{tasks: p.Tasks, stale: slices.Repeat([]bool{true}, n), lost: make([]bool, n), skip: make([]bool, n)}
}

func (s *Schedule) touch(changed func(*Task) bool) {
	for i := range s.tasks {
		s.stale[i] = s.stale[i] || changed(&s.tasks[i])
	}
}

// Forget has everything run again.
func (s *Schedule) Forget() { s.touch(func(*Task) bool { return true }) }

// Ticked notes that time has passed, even if the frame's number is the same.
func (s *Schedule) Ticked() { s.touch(func(t *Task) bool { return t.Clocked }) }

// NewPixels notes a change to a file.
func (s *Schedule) NewPixels(file int) {
	s.touch(func(t *Task) bool { return slices.Contains(t.Files, file) })
}

// NewCamera notes that the camera has moved.
func (s *Schedule) NewCamera() { s.touch(func(t *Task) bool { return t.Draws }) }

// ResultsTaken notes that the results' memory no longer holds them.
func (s *Schedule) ResultsTaken() {
	for i, t := range s.tasks {
		s.lost[i] = t.Shown
	}
}

func (s *Schedule) compare(v *Values) {
	if v.Frame != s.frame {
		s.Ticked()
	}
	if v.Mouse != s.mouse {
		s.touch(func(t *Task) bool { return t.Pointed })
	}
	s.frame = v.Frame
	s.mouse = v.Mouse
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
			s.touch(func(t *Task) bool { return t.Node == node || slices.Contains(t.Fused, node) })
		}
	}
}

// Choose sets v.Skip, and counts what it has chosen as done.
func (s *Schedule) Choose(v *Values, goal Goal) {
	s.compare(v)
	for i, t := range s.tasks {
		for _, before := range t.After {
			s.stale[i] = s.stale[i] || s.stale[before]
		}
		wanted := t.Carried && s.stale[i] || t.Shown && goal != Carry && (s.stale[i] || s.lost[i])
		s.skip[i] = !wanted
	}
	for i := len(s.tasks) - 1; i >= 0; i-- {
		t := &s.tasks[i]
		if goal == Redraw && t.Moves {
			s.skip[i] = true
			s.stale[i] = false
		}
		if s.skip[i] {
			continue
		}
		s.stale[i] = false
		s.lost[i] = false
		for _, before := range t.After {
			s.skip[before] = s.skip[before] && !s.stale[before] && s.tasks[before].Kept
		}
	}
	v.Skip = s.skip
}
