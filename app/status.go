package app

import (
	"image"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// Status is what the overlay shows beside the workspace.
type Status struct {
	Route    interop.Info
	Choices  []string // for the kernel picker
	Problems []string
	Warnings []string
	Building bool
	Slow     time.Duration // how long the running frame has taken, once that is noticeable
	Playing  bool
	Animated bool
	Scene    bool // a camera looks at geometry
	Pointed  bool // a kernel takes the mouse
	Size     pixel.Size
	Zoom     float64
	Times    []Time
	Rate     float64 // finished frames a second, while playing

	At       render.Placement
	Pane     image.Rectangle // the result's part of the window
	Pictured bool            // there is a picture
	Frames   int             // of the timeline; zero if it has no end
	Findings []string        // of the check
	Checking bool
	Isolated bool // the kernels run in a child process
	Loading  bool
	Notice   Notice
	File     string // the pipeline's
	Modified bool   // the pipeline has changed since it was opened or saved
	Conflict bool   // a save waits for ResolvePipeline, since File has changed on disk
	CanUndo  bool
	CanRedo  bool
	Leaving  bool
	Leftover bool // an earlier run has left work to Restore
	Recent   []string
	Exported [2]int // frames done and in all, while a sequence is written
}

// Notice is the outcome of the last command that had one to tell.
type Notice struct {
	Text string
	Bad  bool
	At   time.Time
}

func (v *Viewer) tell(text string) {
	v.notice = Notice{Text: text, At: time.Now()}
	v.redraw()
}

func (v *Viewer) warn(err error) {
	v.tell(err.Error())
	v.notice.Bad = true
	v.job.Problem(err)
}

// Warn shows a mistake that the overlay has found.
func (v *Viewer) Warn(err error) { v.warn(err) }

func (v *Viewer) conclude(err error, success string) {
	if err != nil {
		v.warn(err)
	} else {
		v.tell(success)
	}
}

// report shows a failure of the graph as a whole.
func (v *Viewer) report(err error) {
	if v.problem == nil || v.problem.Error() != err.Error() {
		v.job.Problem(err)
	}
	v.problem = err
	v.redraw()
}

// Workspace is for reading. The viewer's methods change it.
func (v *Viewer) Workspace() *Workspace { return v.workspace }

// Status describes this moment.
func (v *Viewer) Status() Status {
	p := &v.player
	w := v.workspace
	at := v.placement()
	s := Status{
		Route: v.routeInfo(), Choices: v.reloads.choices, Playing: p.playing && !p.held, Animated: v.animated(),
		Scene: w.showsScene(), Size: v.pictureSize(), Zoom: at.Zoom, At: at, Pane: v.pane(), Pictured: v.device.front != nil,
		Frames: w.frames(), Checking: p.checking, Isolated: v.sentry == nil, Building: v.opening.busy, Loading: v.browser.loading > 0,
		Notice: v.notice, File: w.file, Modified: v.journal.modified, CanUndo: len(v.history.undos) > 0, CanRedo: len(v.history.redos) > 0,
		Leaving: v.leaving, Leftover: v.journal.leftover != nil, Recent: v.journal.recent, Exported: v.export.progress(),
		Conflict: v.pipelineFile.conflict, Pointed: v.device.plan != nil && v.device.plan.Pointed,
	}
	v.complain(&s)
	if n := len(p.last.times); n > 0 {
		last := p.last.times[n-1]
		s.Times = append(slices.Clone(p.last.times), Time{Name: "display", Duration: v.view.timer.Last(), Start: last.Start + last.Duration})
	}
	if f := p.flight; f != nil && f.spent() >= slowTick {
		s.Slow = f.spent()
	} else if f != nil && p.last.plan != f.plan {
		s.Building = true
	}
	if n := len(p.finished); n > 1 && v.animating() {
		s.Rate = float64(n-1) / p.finished[n-1].Sub(p.finished[0]).Seconds()
	}
	return s
}

func (v *Viewer) complain(s *Status) {
	once := func(list *[]string, texts ...string) {
		for _, text := range texts {
			if !slices.Contains(*list, text) {
				*list = append(*list, text)
			}
		}
	}
	problems := []error{v.opening.problem}
	for _, n := range v.workspace.Nodes {
		r := v.reloadOf(n)
		s.Building = s.Building || r.busy
		problems = append(problems, r.problem)
		once(&s.Warnings, r.warnings...)
		once(&s.Warnings, n.limitWarnings()...)
	}
	for _, err := range append(problems, v.problem, v.journal.fault) {
		if err != nil {
			once(&s.Problems, err.Error())
		}
	}
	once(&s.Warnings, v.workspace.inputNotes()...)
	once(&s.Warnings, v.exportNotes...)
	once(&s.Warnings, v.workspace.warnings(v.device.plan)...)
	if v.player.transparent {
		once(&s.Warnings, transparentWarning)
	}
	for _, finding := range v.player.findings {
		s.Findings = append(s.Findings, finding.String())
	}
}
