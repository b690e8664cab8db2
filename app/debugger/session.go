package debugger

import (
	"fmt"
	"image"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/lang/source"
)

// Session is the step debugger of the window. While it is on, it debugs one launch of the viewed node, and its parts ask
// their questions again whenever the Target has a new snapshot. Breakpoints and watches stay while it is off.
type Session struct {
	Stepper     *Stepper
	Probe       *Probe
	Breakpoints *Breakpoints
	Watches     *Watches

	// TargetInUse reports whether another part of the window needs the Target too.
	TargetInUse func() bool

	deps       Dependencies
	target     *Target
	vertices   *VertexPicker
	on         bool
	node       *workspace.Node // The node that the parts' state belongs to.
	files      builtFiles
	departures []historyEntry
	// usersView is what the user was viewing before the debugger went to ownView. It is nil until the debugger goes anywhere.
	usersView *pipelinefile.Ref
	ownView   pipelinefile.Ref
}

// NewSession returns a debugger that is off.
func NewSession(deps Dependencies, target *Target, vertices *VertexPicker) *Session {
	s := &Session{deps: deps, target: target, vertices: vertices}
	s.Stepper = &Stepper{session: s}
	s.Probe = &Probe{session: s}
	s.Breakpoints = &Breakpoints{session: s}
	s.Watches = &Watches{stepper: s.Stepper}
	target.OnTextureGone(s.Probe.textureGone)
	return s
}

// On reports whether the user is debugging.
func (s *Session) On() bool { return s.on }

// Waiting reports whether a record or a picture is being made of a frame that stands still.
func (s *Session) Waiting() bool {
	return s.on && !s.deps.Player.Animating() && (s.Stepper.waiting || s.Probe.waiting)
}

// Node returns the node that is being debugged. It is nil while the debugger is off, or while an input is viewed.
func (s *Session) Node() *workspace.Node { return s.node }

// Start turns the debugger on, and pauses playback so that the frame stays.
func (s *Session) Start() {
	if s.on {
		return
	}
	s.on = true
	s.deps.Player.HoldSimulation(true)
	s.pause()
	s.deps.Loop.Redraw()
}

func (s *Session) pause() {
	if s.deps.Player.Animated() {
		s.deps.Player.Play(false)
	}
}

// Stop turns the debugger off. If the debugger has gone to another node, the window shows again what the user was viewing.
func (s *Session) Stop() {
	s.leaveNode()
	*s.Stepper = Stepper{session: s, jumps: s.Stepper.jumps}
	s.on = false
	s.node = nil
	s.departures = nil
	s.restoreView()
	s.deps.Player.HoldSimulation(false)
	if !s.TargetInUse() {
		s.target.Select(nil, 0)
	}
	s.deps.Loop.Redraw()
}

// leaveNode drops what belongs to one launch.
func (s *Session) leaveNode() {
	s.Probe.HidePicture()
	s.Breakpoints.EndSearch()
}

// DebugPixel steps through the work-item that makes a pixel. The pixel is given in a picture of that size.
func (s *Session) DebugPixel(p image.Point, picture pixel.Size) {
	s.Start()
	s.pause()
	s.Stepper.choose(chosenWorkItem{item: kerneldebug.AtPixel(p.X, p.Y), picture: picture}, nil)
}

// DebugItem steps through a work-item that is given by its ID or its number, such as that of a vertex.
func (s *Session) DebugItem(item kerneldebug.WorkItem) {
	s.Start()
	s.pause()
	s.Stepper.choose(chosenWorkItem{item: item}, nil)
}

// DebugVertexAt steps through the vertex that is drawn nearest to a pixel of the shown scene.
func (s *Session) DebugVertexAt(p image.Point) {
	s.Start()
	s.pause()
	s.vertices.Pick(p, func(_ *workspace.Node, index int) {
		switch {
		case !s.on:
		case index < 0:
			s.deps.Messages.Inform("No vertex is in sight. Type the number of an element in the Debugger panel.")
		default:
			s.DebugItem(kerneldebug.WithIndex(index))
		}
	})
}

// DebugLine steps through a work-item of a node's launch, from the first time that it reaches a line.
func (s *Session) DebugLine(node *workspace.Node, launch int, item kerneldebug.WorkItem, place replay.Place) {
	s.Start()
	s.viewNode(node)
	s.selectLaunch(node, launch)
	s.Stepper.choose(chosenWorkItem{item: item}, func(r *Record) int {
		if step, found := r.FirstMistake(place); found {
			return step
		}
		return bookmark{{place: place}}.find(r)
	})
}

// SelectLaunch debugs another launch of the node, at the same place in the picture.
func (s *Session) SelectLaunch(number int) {
	s.selectLaunch(s.node, number)
	if c := s.Stepper.choice; c != nil {
		s.Stepper.choose(*c, nil)
	}
}

func (s *Session) selectLaunch(node *workspace.Node, number int) {
	if !s.Probe.HeatMapChosen() || node == nil {
		s.Probe.HidePicture()
	}
	s.Breakpoints.EndSearch()
	s.Probe.textureGone()
	s.node = node
	s.target.Select(node, number)
}

// selectLine turns the debugger on for a launch that runs a line, and reports whether any node uses the line's file. It
// prefers the viewed node, and then the last node.
func (s *Session) selectLine(place replay.Place) bool {
	node := s.deps.Document.ViewedNode()
	for _, other := range slices.Backward(s.deps.Document.Chain()) {
		if !usesFile(node, place.Path) {
			node = other
		}
	}
	if !usesFile(node, place.Path) {
		s.deps.Messages.Warn(fmt.Errorf("%s: no node that runs uses this file", PlaceName(place)))
		return false
	}

	s.Start()
	s.viewNode(node)
	if node != s.node {
		s.leaveNode()
		s.node = node
	}
	s.target.SelectLine(node, place.Path, place.Line)
	return true
}

// Update follows the viewed node and the builds, and asks the questions whose answers are out of date.
func (s *Session) Update() {
	if edits := s.files.update(s.deps.Document.Nodes); len(edits) > 0 {
		s.followEdits(edits)
	}
	if !s.on {
		return
	}
	if viewed := s.deps.Document.ViewedNode(); viewed != s.node || viewed != s.target.Node() {
		s.selectLaunch(viewed, 0)
	}
	s.Breakpoints.update()
	s.Stepper.update()
	s.Probe.update()
}

func (s *Session) followEdits(edits sourceEdits) {
	s.Breakpoints.followEdits(edits)
	s.Watches.followEdits(edits)
	s.Probe.followEdits(edits)
	s.Stepper.mark.followEdits(edits)
	for _, d := range s.departures {
		d.mark.followEdits(edits)
	}
}

// deviceWatches lists the watches and the conditions that the device must evaluate for a record of the node.
func (s *Session) deviceWatches() (list []kerneldebug.Expression) {
	for _, watch := range s.Watches.list {
		if !watch.inRecord && usesFile(s.node, watch.Path) {
			list = append(list, watch.Expression)
		}
	}
	for _, breakpoint := range s.Breakpoints.list {
		if breakpoint.Condition != "" && usesFile(s.node, breakpoint.Path) {
			list = append(list, breakpoint.expression())
		}
	}
	return list
}

// FileAt returns a file of the graph's kernels as it was last built. The debugger's places are lines of that text.
func (s *Session) FileAt(path string) (file source.File, found bool) {
	file, found = s.files.byPath[path]
	return file, found
}

// FileWithKey is FileAt for a file's workspace.SourceKey.
func (s *Session) FileWithKey(key string) (file source.File, found bool) {
	return s.FileAt(s.files.paths[key])
}
