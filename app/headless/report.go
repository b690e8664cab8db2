package headless

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/mesh/meshfile"
	"example.com/kernelscope/interop"
)

// Report is what a render did. It is printed as it is by --json.
type Report struct {
	interop.Info
	Frames   int                   `json:"frames"`
	Width    int                   `json:"width"`
	Height   int                   `json:"height"`
	Slices   int                   `json:"slices"` // The depth of a result that is a volume, or zero.
	Outputs  []string              `json:"outputs"`
	Warnings []string              `json:"warnings"`
	Seconds  float64               `json:"seconds"`
	Skipped  int                   `json:"skipped"`
	Failures []Failure             `json:"failures"`
	Runs     map[string]int        `json:"runs"`    // By node, the number of frames in which the node ran.
	Fused    [][]string            `json:"fused"`   // The nodes of each launch that did the work of several.
	Lowered  []string              `json:"lowered"` // The kernels that ran, in any frame, with their images lowered to buffers.
	Shaders  []ShaderReport        `json:"shaders"`
	Findings []kernelcheck.Finding `json:"findings"` // What the check has found.
	// NotChecked lists what the check could not look at.
	NotChecked []string `json:"not_checked"`
	// Lines has the counts of statements of the last frame that was measured.
	Lines []LineCount `json:"lines"`
}

// LineCount is how often all work-items together have run a line.
type LineCount struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Count uint64 `json:"count"`
	// Idle is the share of a work-group's work-items that sit out while the group runs the line, from 0 to 1.
	Idle float64 `json:"idle"`
}

// Failure is a task that has not come to its end. Input is the task's file, in a job with Each.
type Failure struct {
	Input string `json:"input"`
	Error string `json:"error"`
}

// ShaderReport says which API has run a shader node. Its device and its times over all frames are set only if that was GL.
type ShaderReport struct {
	workspace.NodeShaderChoice
	GL         string  `json:"gl"` // The device that ran the shader.
	Dispatches int     `json:"dispatches"`
	Time       float64 `json:"ms"`
	Converting float64 `json:"convert_ms"` // Spent on conversions to and from the formats that the shader declares.
}

// newReport has no nil list, since JSON would print that as null.
func newReport() Report {
	return Report{
		Info:       interop.Info{Reasons: []string{}},
		Outputs:    []string{},
		Warnings:   []string{},
		Failures:   []Failure{},
		Runs:       map[string]int{},
		Fused:      [][]string{},
		Lowered:    []string{},
		Shaders:    []ShaderReport{},
		Findings:   []kernelcheck.Finding{},
		NotChecked: []string{},
		Lines:      []LineCount{},
	}
}

// DescribeOutputs says in one line what a job without Each has written. It is empty if nothing was written.
func (r Report) DescribeOutputs() string {
	if len(r.Outputs) == 0 {
		return ""
	}
	const mostListed = 3
	names := strings.Join(r.Outputs, ", ")
	if count := len(r.Outputs); count > mostListed {
		names = fmt.Sprintf("%d files, from %s to %s", count, r.Outputs[0], r.Outputs[count-1])
	}
	hasPixels := slices.ContainsFunc(r.Outputs, func(name string) bool { return !meshfile.HasExtension(name) })
	if !hasPixels {
		return fmt.Sprintf("wrote %s in %.2f s", names, r.Seconds)
	}
	return fmt.Sprintf("wrote %s (%v) in %.2f s", names, pixel.Size{W: r.Width, H: r.Height, D: r.Slices}, r.Seconds)
}
