// Package workspace holds what the user has: input pictures, kernels with their values and wires, the clock and the camera.
// It holds no GL or OpenCL handle, so a lost device can be rebuilt from a workspace.
//
// A [Graph] is the inputs, the nodes and the wires between them, with the operations that edit them. A [Workspace] adds the
// clock, the camera and the settings.
//
// Every command gets its [Workspace] in the same two steps. [Load] reads a [Pipeline], which is what the user asked for, and
// the sources that it names. [Workspace.Bind] has the kernels compiled, and gives each [Node] its arguments and values.
// [Workspace.Unroll] then describes the graph to the planner, with an [Instance] for each round of each node.
// A [Document] adds what a window needs: undo, and whether
// there are unsaved changes.
package workspace

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/render"
)

// DefaultFPS is the frame rate where neither the user nor a video sets one.
const DefaultFPS = 30

// DefaultSize is the result's size where there is no input to take a size from.
var DefaultSize = pixel.Size{W: 1280, H: 720}

// Workspace is everything that decides the result.
type Workspace struct {
	Graph

	// Published holds the controls that the pipeline publishes. It is in no graph, and never runs.
	Published *Node

	Frame  int
	FPS    float64
	Length int // The number of frames in the whole run, or zero if the inputs decide that.
	Camera render.Camera
	Mouse  [4]float64 // As in plan.Values. SetMouse sets it, and Drag too.
	Drag   [4]float64

	Size   pixel.Size   // Zero if the inputs decide the size.
	Format pixel.Format // The format of the pictures between kernels.

	Shaders   ShaderPolicy // The caller completes it before Bind.
	Requested Pipeline     // What the workspace was loaded from. Its flags are applied when the nodes are first bound.
	File      string       // Where a window saves the pipeline. It is empty if the pipeline has no file yet.

	purpose   LoadPurpose
	notes     []string // Where the workspace differs from the export that it was loaded from.
	build     source.Options
	transfer  plan.Transfer
	unclamped bool    // The user's kernels get a video's values outside 0..1, as the built-ins do.
	chosenFPS float64 // The rate that the user has set in a window, or zero.

	givenMeshes []givenMesh // The meshes on the command line, until the nodes have them.

	cameraKeys keyframe.Track
	controls   []pipelinefile.PublishedControl // The description of each of Published's controls.
	nesting    enclosingPipelines              // For a sub-pipeline, the way to it.
}

// UsageError is a mistake in what the user asked for, as opposed to a failure to do it.
type UsageError struct{ Err error }

func (e UsageError) Error() string { return e.Err.Error() }

func (e UsageError) Unwrap() error { return e.Err }

// AtPlace puts a place in a pipeline file before an error. The place may be empty, and the error nil.
func AtPlace(place string, err error) error {
	if err == nil || place == "" {
		return err
	}
	return fmt.Errorf("%s: %w", place, err)
}

// Notes lists where the workspace differs from the export of Shadertoy's that it was loaded from.
func (w *Workspace) Notes() []string { return w.notes }

// Warnings lists what binding, planning and the inputs' colours give the user to think about. The plan may be nil.
func (w *Workspace) Warnings(p *plan.Plan) (all []string) {
	all = append(all, w.notes...)
	all = append(all, w.subPipelineWarnings()...)
	all = append(all, w.carryWarnings()...)
	for _, n := range w.Chain() {
		all = append(all, n.Kernel.Warnings...)
		if n.Shader.Untranslated {
			all = append(all, n.DescribeShader().String())
		}
	}
	if p != nil {
		all = append(all, p.Warnings...)
	}
	return append(all, w.colorWarnings()...)
}

// fillClock sets the values of the current frame that are not controls, and moves a camera that has keyframes.
func (w *Workspace) fillClock(v *plan.Values) {
	v.Frame = w.Frame
	v.Time = float64(w.Frame) / w.FPS
	v.DT = 1 / w.FPS
	v.Period = 1 / w.FPS
	v.Mouse = w.Mouse
	v.Drag = w.Drag
	w.animateCamera()
}

// SetMouse moves the pointer, in the picture's pixels, and says whether its left button is down.
func (w *Workspace) SetMouse(x, y float64, down bool) {
	wasDown := w.Mouse[2] != 0
	switch {
	case down && wasDown:
		w.Drag = [4]float64{x, y, w.Drag[2], w.Drag[3]}
	case down: // The sign of the press tells the button's state, so a press beside the picture counts as one on its edge.
		w.Drag = [4]float64{x, y, max(x, 0), max(y, 0)}
	case wasDown:
		w.Drag[2] = -w.Drag[2]
		w.Drag[3] = -w.Drag[3]
	}

	w.Mouse = [4]float64{x, y}
	if down {
		w.Mouse[2] = 1
		w.Mouse[3] = 1
	}
}

// TimelineLength returns the number of frames that can be played, or zero if there is no end.
func (w *Workspace) TimelineLength() int {
	moving := w.FirstMovingInput()
	if moving != nil && (w.Length == 0 || moving.Frames < w.Length) {
		return moving.Frames
	}
	return w.Length
}

// TransitionLength returns the number of frames over which a transition runs, or zero if that is not known.
func (w *Workspace) TransitionLength() int { return cmp.Or(w.Length, w.TimelineLength()) }

// ChooseFPS sets a window's rate to the user's choice, or else to that of the first input that has a rate.
func (w *Workspace) ChooseFPS() {
	inputRate := 0.0
	for _, in := range w.Inputs {
		if in.Moves {
			inputRate = cmp.Or(inputRate, in.Footage.Rate())
		}
	}
	w.FPS = cmp.Or(w.chosenFPS, inputRate, DefaultFPS)
}

// Settings are what applies to the whole pipeline. A zero field leaves the choice to the inputs.
type Settings struct {
	Size      pixel.Size
	Transfer  plan.Transfer
	FPS       float64
	Frames    int
	Unclamped bool
	Format    pixel.Format // It is never zero.
}

// Settings returns the user's choices.
func (w *Workspace) Settings() Settings {
	return Settings{Size: w.Size, Transfer: w.transfer, FPS: w.chosenFPS, Frames: w.Length, Unclamped: w.unclamped, Format: w.Format}
}

// SetSettings replaces the user's choices.
func (w *Workspace) SetSettings(s Settings) {
	w.Size = s.Size
	w.transfer = s.Transfer
	w.chosenFPS = s.FPS
	w.Length = s.Frames
	w.unclamped = s.Unclamped
	w.Format = cmp.Or(s.Format, pixel.RGBA32F)
}
