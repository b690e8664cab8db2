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

// Origin is where a picture that a launch reads was made.
type Origin struct {
	Name string // It names the node, the pass or the input file, for the user.

	view   pipelinefile.Ref
	node   *workspace.Node // It is nil for an input file.
	launch int
}

// departure is the place from which the user has followed a read.
type departure struct {
	from   Origin
	choice choice
	mark   bookmark
}

// OriginOf returns the origin of an argument of the debugged launch. A picture of the previous frame has none.
func (s *Session) OriginOf(argument engine.LaunchArgument) (origin Origin, found bool) {
	doc := s.deps.Document
	chain := s.deps.Engine.Chain
	launches := s.target.Launches()
	wire := argument.From
	switch {
	case wire == nil && argument.FromLaunch > 0 && argument.FromLaunch <= len(launches):
		name := LaunchName(launches[argument.FromLaunch-1])
		return Origin{Name: name, view: doc.Viewed(), node: s.Node(), launch: argument.FromLaunch}, true
	case wire == nil:
		return origin, false
	case wire.Node == plan.FromFile && wire.Index < min(len(doc.Inputs), len(doc.InputNames)):
		origin = Origin{Name: filepath.Base(doc.Inputs[wire.Index].Name), view: pipelinefile.Ref{Name: doc.InputNames[wire.Index]}}
	case wire.Node >= 0 && wire.Node < len(chain) && wire.Index < len(chain[wire.Node].Kernel.Outputs):
		node := chain[wire.Node]
		origin = Origin{Name: node.Label(), view: node.Output(wire.Index), node: node}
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
		s.deps.Messages.Inform(fmt.Sprintf("No launch of this frame has made %s.", argument.Name))
		return
	}

	here := Origin{Name: s.Node().Label(), view: s.deps.Document.Viewed(), node: s.Node(), launch: record.Launch.Number}
	if origin.node == here.node {
		here.Name = LaunchName(record.Launch)
	}
	s.departures = append(s.departures, departure{from: here, choice: *s.Stepper.choice, mark: slices.Clone(s.Stepper.mark)})

	s.goTo(origin)
	if origin.node != here.node && origin.node != nil && origin.node.DrawsGeometry() {
		s.Stepper.choice = nil
		s.DebugVertexAt(ScalePixel(p, argument.Size, s.deps.Engine.FrontSize()))
		return
	}
	s.Stepper.choose(choice{item: kerneldebug.AtPixel(p.X, p.Y), picture: argument.Size}, func(r *Record) (step int) {
		for _, write := range r.Writes {
			if image.Pt(write.X, write.Y) == p {
				step = write.Step
			}
		}
		return step
	})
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
	if slices.Contains(s.deps.Document.Nodes, last.from.node) {
		s.goTo(last.from)
		s.Stepper.choose(last.choice, last.mark.find)
	}
}

func (s *Session) goTo(origin Origin) {
	s.View(origin.view)
	s.selectLaunch(origin.node, origin.launch)
}
