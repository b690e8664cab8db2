// Package kernelcheck holds what the guards and --check report.
//
// A [Finding] is one mistake of a kernel. [FromHit] makes a finding of what an instrumented kernel has reported. The scans in
// scan.go make findings of the bytes that a kernel has written, which works for a kernel without source too.
package kernelcheck

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// Kind is a sort of mistake.
type Kind = instrument.Kind

// NeverWritten is the kind of a finding about pixels that a kernel leaves out. Package instrument has the other kinds.
const NeverWritten Kind = "unwritten"

// Severity says what a finding means for the render.
type Severity uint8

// The severities.
const (
	Mistake    Severity = iota // The check has found a mistake.
	Warning                    // It is advice, or a read that a guard has caught.
	NotChecked                 // It names something that the check could not look at.
)

// Finding is one mistake in one place, with its first occurrence. In the result of a scan, a Count of zero means no mistake.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Kernel  string `json:"kernel"`
	Message string `json:"message"` // what the kernel does, as a phrase of which it is the subject
	Cure    string `json:"cure"`

	Place  string `json:"place"`  // FILE:LINE
	Column int    `json:"column"` // from 1, or zero if the finding is about a whole kernel or a shader
	Source string `json:"source"` // the text of that line
	// OtherPlace is the other access of a race, the branch before a divergent barrier, or empty.
	OtherPlace string `json:"other_place"`
	Calls      []Call `json:"calls"` // the calls that have led there, the innermost first
	// WorkItem is the global ID of the first work-item that makes the mistake. It is empty if no single work-item does.
	WorkItem []int `json:"work_item"`

	Argument string `json:"argument"` // the argument or variable, if the finding is about one
	Frame    int    `json:"frame"`
	Count    int    `json:"count"`
	Of       int    `json:"of"`    // how many pixels or elements the argument has
	Index    int    `json:"index"` // the first that is wrong
	Pixel    bool   `json:"pixel"` // X and Y are the first pixel that is wrong
	X        int    `json:"x"`
	Y        int    `json:"y"`
	Z        int    `json:"z"` // the slice of that pixel, in a volume

	Severity Severity `json:"-"`
	StepNode int      `json:"-"` // the Node of the step that has launched the kernel
	// Marks holds the pixels of the kernel's output that its mistakes concern. It may be nil, and findings may share it.
	Marks *Marks `json:"-"`
}

// Call is a call of a function.
type Call struct {
	Caller string `json:"caller"`
	Place  string `json:"place"`
	Column int    `json:"column"`
}

// SetPosition sets the place, the column and the source line.
func (f *Finding) SetPosition(p clc.Position) {
	f.Place = p.Place()
	f.Column = p.Column
	f.Source = p.Text
}

// FromHit returns the finding of a hit, without its kernel and frame.
func FromHit(h instrument.Hit) Finding {
	f := Finding{Kind: h.Kind, Message: h.Description(), Cure: h.Cure(), Argument: h.Object.Name, Count: h.Count}
	f.SetPosition(h.Site.Position)
	if other, found := h.OtherSite(); found {
		f.OtherPlace = other.Place()
	}
	for _, call := range h.Calls {
		f.Calls = append(f.Calls, Call{Caller: call.Caller, Place: call.Position.Place(), Column: call.Position.Column})
	}

	switch {
	case h.Kind == instrument.Advice:
		f.Severity = Warning
	case h.Kind == instrument.NotChecked:
		f.Severity = NotChecked
	case h.Origin != nil:
		f.WorkItem = h.Origin.Item
	case h.Count > 0:
		f.WorkItem = h.Item
	}

	x, y, z, onImage := h.ImagePosition()
	switch {
	case f.Severity != Mistake:
	case onImage:
		f.Pixel = true
		f.X = int(x)
		f.Y = int(y)
		f.Z = int(z)
	case h.Kind == instrument.ReadOutside || h.Kind == instrument.WriteOutside:
		index, length := h.Element()
		f.Index = int(index)
		f.Of = int(length)
		if h.Site.Name != "" {
			f.Argument = h.Site.Name
		}
	}
	return f
}

func (f Finding) location() string { return withColumn(f.Place, f.Column) }

func withColumn(place string, column int) string {
	if column == 0 {
		return place
	}
	return fmt.Sprint(place, ":", column)
}

// Summary returns the finding on one line.
func (f Finding) Summary() string {
	switch {
	case f.Severity == NotChecked:
		return f.location() + ": " + f.Message
	case f.Severity == Warning && f.Cure != "":
		return fmt.Sprintf("%s: %s %s; %s", f.location(), f.Kernel, f.Message, f.Cure)
	case f.Severity == Warning:
		return fmt.Sprintf("%s: %s %s", f.location(), f.Kernel, f.Message)
	}
	return fmt.Sprintf("%s: error: %s %s", f.location(), f.Kernel, f.Message)
}

// String returns the finding as a compiler would print it.
func (f Finding) String() string {
	if f.Severity != Mistake {
		return f.Summary()
	}
	text := f.Summary() + f.Quote()
	for _, call := range f.Calls {
		text += fmt.Sprintf("\n  called by %s at %s", call.Caller, withColumn(call.Place, call.Column))
	}
	if len(f.WorkItem) > 0 {
		text += fmt.Sprintf("\n  first in work-item %s, and %d time(s) in all, in frame %d", instrument.FormatPlace(f.WorkItem), f.Count, f.Frame)
	} else {
		text += fmt.Sprintf("\n  in frame %d", f.Frame)
	}
	return text + "\n  cure: " + f.Cure
}

// Quote returns the source line and a caret under the column if there is one, each after a line break. It is empty if there is no source.
func (f Finding) Quote() string {
	const context = 80 // the most characters to show on each side of the column
	if f.Source == "" {
		return ""
	}
	if f.Column == 0 {
		return fmt.Sprintf("\n    %.*s", 2*context, strings.TrimSpace(f.Source))
	}
	at := min(f.Column-1, len(f.Source))
	before := []rune(strings.ReplaceAll(strings.TrimLeft(f.Source[:at], " \t"), "\t", " "))
	before = before[max(len(before)-context, 0):]
	return fmt.Sprintf("\n    %s%.*s\n    %s^", string(before), context, strings.TrimRight(f.Source[at:], " \t"), strings.Repeat(" ", len(before)))
}

// Add appends a finding, unless the list already has that mistake on that line, as from an earlier frame or round.
func Add(list []Finding, f Finding) []Finding {
	if Has(list, f) {
		return list
	}
	// JSON would print a nil list as null.
	f.Calls = append([]Call{}, f.Calls...)
	f.WorkItem = append([]int{}, f.WorkItem...)
	return append(list, f)
}

// AddForNode appends a finding, unless the list already has that mistake of the same node.
func AddForNode(list []Finding, f Finding) []Finding {
	for i := range list {
		if list[i].StepNode == f.StepNode && Has(list[i:i+1], f) {
			return list
		}
	}
	return append(list, f)
}

// Has reports whether a list has a finding's mistake already. Mistakes of one kind on one line differ if their cures do.
func Has(list []Finding, f Finding) bool {
	return slices.ContainsFunc(list, func(g Finding) bool {
		isRemark := f.Kind == instrument.Advice || f.Kind == instrument.NotChecked
		sameMistake := g.Kind == f.Kind && g.Cure == f.Cure && g.Argument == f.Argument
		return sameMistake && g.Kernel == f.Kernel && g.Place == f.Place && (!isRemark || g.Message == f.Message)
	})
}
