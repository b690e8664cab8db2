package workspace

import (
	"fmt"
	"strings"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

// ResultFormat is the form in which the device delivers one result.
type ResultFormat struct {
	Format pixel.Format
	Space  colorspace.Space // A resolved space. Zero leaves the kernels' values as they are.
	// Buffer, if it is set, makes the result a kernel's output exactly as the kernel wrote it, in place of one of the
	// pipeline's outputs.
	Buffer *plan.Wire
}

// PlainResultFormat returns the form of a result that goes to no file: sRGB in integers, and linear light in floats.
// A window gets the kernels' own values, and converts them as it draws.
func (w *Workspace) PlainResultFormat(format pixel.Format) ResultFormat {
	if w.purpose == ForWindow {
		return ResultFormat{Format: format}
	}
	return ResultFormat{Format: format, Space: colorspace.Space{}.Resolved(format.Floating())}
}

// Unroll describes the graph to the planner, apart from the device. Results that are buffers must come last, and name their
// nodes by their places in Chain. A zero size follows the inputs. The nodes that weigh colours by alpha get their defaults for
// these inputs.
func (w *Workspace) Unroll(size pixel.Size, results []ResultFormat) (*UnrolledGraph, error) {
	request := plan.Request{Files: w.planFiles(), Size: size, Default: DefaultSize, Format: w.Format, AllowUnusedFiles: w.explicit, Transfer: w.kernelTransfer()}
	if len(request.Files) > 0 {
		request.Default = request.Files[0].Layout.Size
	}
	for _, n := range w.Chain() {
		if err := n.readPictureOptions(); err != nil {
			return nil, err
		}
	}

	u, outputs, err := w.unrollWithCounts(request)
	if err != nil {
		return nil, err
	}
	if err := w.checkOutputCount(results, len(outputs)); err != nil {
		return nil, err
	}
	for i, instance := range u.Instances {
		if err := instance.applyValues(&u.Request.Nodes[i], w.TransitionLength()); err != nil {
			return nil, err
		}
	}

	for i, result := range results {
		target := plan.Target{Format: result.Format, Space: result.Space}
		if result.Buffer != nil {
			target = plan.Target{Wire: *result.Buffer, Raw: true}
			target.Wire.Node = u.IndexOfPlace(result.Buffer.Node)
		} else {
			target.Wire = outputs[i]
		}
		u.Request.Targets = append(u.Request.Targets, target)
	}
	u.chooseAlphaWeighting()
	return u, nil
}

// maxUnrollings limits how often a graph is unrolled before its counts agree with its sizes.
const maxUnrollings = 32

// unrollWithCounts unrolls the graph, and evaluates its expressions. A count may follow a size that an earlier count decides,
// so it starts with one round for each count, and unrolls again until no count changes.
func (w *Workspace) unrollWithCounts(request plan.Request) (*UnrolledGraph, []plan.Wire, error) {
	counts := map[string]int{}
	for attempt := 1; ; attempt++ {
		u, outputs, err := w.unroll(request, func(key string) int { return counts[key] })
		if err != nil {
			return nil, nil, err
		}
		if first := outputs[0].Node; first != plan.FromFile && w.Requested.Size != (pixel.Size{}) {
			u.Request.Nodes[first].Size = w.Requested.Size
		}
		if err := u.compileFormulas(); err != nil {
			return nil, nil, err
		}
		if err := u.evaluate(); err != nil {
			return nil, nil, err
		}

		var changed *countExpression
		for _, count := range u.counts {
			counts[count.key], err = count.evaluate()
			if err != nil {
				return nil, nil, err
			}
			if counts[count.key] != count.rounds {
				changed = count
			}
		}
		if changed == nil {
			return u, outputs, nil
		}
		if attempt == maxUnrollings {
			return nil, nil, changed.formula.wrap("the count depends on a size that its own rounds change")
		}
	}
}

func (w *Workspace) planFiles() (files []plan.File) {
	for _, in := range w.Inputs {
		files = append(files, in.PlanFile())
	}
	return files
}

// checkOutputCount refuses more pictures than the graph has outputs.
func (w *Workspace) checkOutputCount(results []ResultFormat, outputs int) error {
	pictures := len(results)
	for pictures > 0 && results[pictures-1].Buffer != nil {
		pictures--
	}
	if pictures <= outputs {
		return nil
	}
	if w.outputs != nil {
		return UsageError{fmt.Errorf("%d outputs were named, and the pipeline's output lists %d", pictures, outputs)}
	}
	chain := w.Chain()
	last := chain[len(chain)-1].Kernel
	return UsageError{fmt.Errorf("%d outputs were named, and %s writes %d (%s)", pictures, last.Name, outputs, strings.Join(last.Outputs, ", "))}
}

// ResultSource says which input a result takes its depth, colours and metadata from.
type ResultSource struct {
	Input    int    // The input's index.
	Measured bool   // The result holds measurements, so it takes none of that input's colours.
	Volume   bool   // A kernel writes the result as a volume.
	MaskNote string // A note for the user in case the result's alpha turns out to be a mask. It may be empty.
}

// SourceOfResult returns the ResultSource of one of a request's results, without a MaskNote.
func SourceOfResult(request *plan.Request, result plan.Wire) ResultSource {
	return ResultSource{Input: request.PrimaryFile(result), Measured: request.IsMeasured(result), Volume: request.IsWrittenAsVolume(result)}
}

// ResultSources returns the ResultSource of each of that many outputs. It works before there is a plan.
func (w *Workspace) ResultSources(count int) []ResultSource {
	sources := make([]ResultSource, count)
	u, outputs, err := w.outline(w.planFiles())
	if err != nil { // Unroll will report the error.
		return sources
	}
	maskNote := u.unweightedAlphaNote()
	for i := range min(count, len(outputs)) {
		sources[i] = SourceOfResult(&u.Request, outputs[i])
		sources[i].MaskNote = maskNote
	}
	return sources
}
