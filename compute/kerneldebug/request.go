// Package kerneldebug holds the debugger's questions about one launch of a kernel, and their answers. All are plain data, so they
// can be sent to a worker. compute.Debugger answers them.
package kerneldebug

import (
	"image"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/lang/expression"
	"example.com/kernelscope/internal/lang/replay"
)

// LaunchID names a launch by its place in a plan.
type LaunchID struct{ Stage, Step int }

// Query asks one thing about a launch. Exactly one of its pointers is set.
type Query struct {
	Launch LaunchID
	Trace  *TraceRequest
	Values *ValuesRequest
	Find   *Expression
}

// QueryResult has the one field that goes with its Query.
type QueryResult struct {
	Record  *replay.Record
	Values  *PixelValues
	Matches *MatchingPixels
}

// Expression is an expression in OpenCL C, with the line that gives it its scope and its macros.
type Expression = expression.Expression

// NoWorkItemError is the error of a request for a pixel or a work-item that the launch does not have.
type NoWorkItemError string

func (e NoWorkItemError) Error() string { return string(e) }

// WorkItemKind says how a WorkItem is named.
type WorkItemKind uint8

// The ways to name a work-item.
const (
	ByPixel WorkItemKind = iota
	ByID
	ByIndex
)

// WorkItem names one work-item of a launch.
type WorkItem struct {
	Kind WorkItemKind
	X, Y int
}

// AtPixel names the work-item that writes a pixel. If none does, it names the work-item at that pixel's place in the launch.
func AtPixel(x, y int) WorkItem { return WorkItem{ByPixel, x, y} }

// WithID names a work-item by its global ID.
func WithID(x, y int) WorkItem { return WorkItem{ByID, x, y} }

// WithIndex names a work-item by its number, counted along the rows of the launch.
func WithIndex(index int) WorkItem { return WorkItem{Kind: ByIndex, X: index} }

// TraceRequest asks for the record of a work-item. Another Item needs no build, and other Watches need one.
type TraceRequest struct {
	Item    WorkItem
	Watches []Expression
	// RoundLimit, unless it is zero, is that of an earlier trace. An endless loop is then stopped at the same step again.
	RoundLimit int
}

// ValuesKind says what a ValuesRequest asks for.
type ValuesKind uint8

// The kinds of values.
const (
	ProbeValues      ValuesKind = iota // an expression just after its line
	StatementCounts                    // the statements that each pixel's work-item runs, and the counts of each line
	ArgumentContents                   // a memory argument after the launch
)

// LastRound is the Round of the last time that each work-item reaches a line.
const LastRound = -1

// ValuesRequest asks for a value for each pixel or element.
type ValuesRequest struct {
	Kind ValuesKind
	// Round counts, from 0, the times that a work-item reaches the line of Expression. Another Round needs no build.
	Expression Expression
	Round      int
	// Argument is the index of a parameter of the kernel.
	Argument int
}

// MatchingPixels are the pixels whose work-items find a condition true, just before its line, at least once.
type MatchingPixels struct {
	Marks *kernelcheck.Marks
	Count int
	First image.Point // in the order of the rows
	Notes []string
}

// CaptureMode says what a frame does besides taking snapshots.
type CaptureMode uint8

// The capture modes.
const (
	InFrame    CaptureMode = iota // The frame runs as usual.
	StopBefore                    // The frame ends before the launch, which may be endless.
	StopAfter                     // The frame ends after the launch.
)

// CaptureRequest asks a frame to keep a snapshot of the arguments of some launches. Its zero value asks for nothing.
type CaptureRequest struct {
	Launches []LaunchID
	// A frame that stops has only one launch. In that launch's stage, it works on copies of the Protected resources.
	Mode      CaptureMode
	Protected []int
}
