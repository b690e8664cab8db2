package debugger

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
)

// PictureOrigin is where a picture that a launch reads was made.
type PictureOrigin struct {
	Name string // It names the node, the pass or the input file, for the user.
	// InPreviousFrame means that going there takes the timeline back by a frame.
	InPreviousFrame bool

	view   pipelinefile.Ref
	node   *workspace.Node // It is nil for an input file.
	launch int
	output string // The likely name of the argument through which the picture was written.
}

// historyEntry is the place from which the user has followed a read.
type historyEntry struct {
	from   PictureOrigin
	choice chosenWorkItem
	mark   bookmark
	frame  int
	// wentBack means that the read has led to the previous frame.
	wentBack bool
}

// OriginOf returns the origin of an argument of the debugged launch.
func (s *Session) OriginOf(argument engine.LaunchArgument) (origin PictureOrigin, found bool) {
	doc := s.deps.Document
	chain := s.deps.Engine.Chain
	launches := s.target.Launches()
	wire := argument.From
	// The window can show neither another round of a node, nor a node inside a sub-pipeline.
	isViewable := func(index int) bool {
		return s.deps.Engine.Graph.IndexOf(chain[index]) == index && chain[index].Outermost() == chain[index]
	}
	switch {
	case wire == nil && argument.FromLaunch > 0 && argument.FromLaunch <= len(launches):
		name := LaunchName(launches[argument.FromLaunch-1])
		return PictureOrigin{Name: name, view: doc.Viewed(), node: s.Node(), launch: argument.FromLaunch, output: argument.Name}, true
	case wire == nil:
		return s.feedbackOrigin(argument)
	case wire.Node == plan.FromFile && wire.Index < min(len(doc.Inputs), len(doc.InputNames)):
		origin = PictureOrigin{Name: filepath.Base(doc.Inputs[wire.Index].Name), view: pipelinefile.Ref{Name: doc.InputNames[wire.Index]}}
	case wire.Node >= 0 && wire.Node < len(chain) && isViewable(wire.Node) && wire.Index < len(chain[wire.Node].Kernel.Outputs):
		node := chain[wire.Node]
		origin = PictureOrigin{Name: node.Label(), view: node.Output(wire.Index), node: node, output: node.Kernel.Outputs[wire.Index]}
	default:
		return origin, false
	}
	return origin, true
}

// LaunchName names a launch among the launches of its node.
func LaunchName(launch engine.Launch) string {
	return fmt.Sprintf("pass %d, %s", launch.Number, launch.Kernel)
}

// FollowRead goes to the origin of a pixel that the work-item has read, and to the step that has written the pixel there.
func (s *Session) FollowRead(argument engine.LaunchArgument, p image.Point) {
	origin, found := s.OriginOf(argument)
	record := s.Stepper.record
	if !found || record == nil || s.Stepper.choice == nil {
		s.deps.Messages.Inform(fmt.Sprintf("No launch has made %s.", argument.Name))
		return
	}

	here := PictureOrigin{Name: s.Node().Label(), view: s.deps.Document.Viewed(), node: s.Node(), launch: record.Launch.Number}
	if origin.node == here.node {
		here.Name = LaunchName(record.Launch)
	}
	if origin.InPreviousFrame {
		here.Name += fmt.Sprint(" in frame ", s.deps.Document.Frame)
		s.deps.Player.Seek(s.deps.Document.Frame - 1)
	}
	s.departures = append(s.departures, historyEntry{
		from: here, choice: *s.Stepper.choice, mark: slices.Clone(s.Stepper.mark), frame: s.deps.Document.Frame,
		wentBack: origin.InPreviousFrame,
	})

	s.goTo(origin)
	if origin.node != here.node && origin.node != nil && origin.node.DrawsGeometry() {
		s.Stepper.choice = nil
		s.DebugVertexAt(ScalePixel(p, argument.Size, s.deps.Engine.FrontSize()))
		return
	}
	goal := func(r *Record) int { return r.lastWrite(origin.output, p) }
	s.Stepper.choose(chosenWorkItem{item: kerneldebug.AtPixel(p.X, p.Y), picture: argument.Size}, goal)
}

// WayBack names the place to which GoBack returns. It is empty if the user has followed no read.
func (s *Session) WayBack() string {
	if len(s.departures) == 0 {
		return ""
	}
	return s.departures[len(s.departures)-1].from.Name
}

// GoBack takes back the last FollowRead.
func (s *Session) GoBack() {
	if len(s.departures) == 0 {
		return
	}
	last := s.departures[len(s.departures)-1]
	s.departures = s.departures[:len(s.departures)-1]
	if !slices.Contains(s.deps.Document.Nodes, last.from.node) {
		return
	}
	if last.wentBack {
		s.deps.Player.Seek(last.frame)
	}
	s.goTo(last.from)
	s.Stepper.choose(last.choice, last.mark.find)
}

func (s *Session) goTo(origin PictureOrigin) {
	s.view(origin.view)
	s.selectLaunch(origin.node, origin.launch)
}
