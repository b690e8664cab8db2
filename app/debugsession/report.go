package debugsession

import (
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/interop"
)

// Report lists the lines that a work-item has executed. It is printed as it is by --json.
type Report struct {
	interop.Info
	Node     string       `json:"node"`
	Frame    int          `json:"frame"`
	WorkItem [2]int       `json:"work_item"` // The global ID in the last of the passes.
	Passes   []PassReport `json:"passes"`
	Steps    []StepReport `json:"steps"`
	Notes    []string     `json:"notes"`
	Warnings []string     `json:"warnings"`

	item string // The work-item as the user has chosen it.
}

// PassReport is one launch, and the work-item that was recorded in it.
type PassReport struct {
	Number   int    `json:"number"`
	Kernel   string `json:"kernel"`
	WorkItem [2]int `json:"work_item"`
	Item     int    `json:"item"` // The work-item's number, counted along rows.
}

// StepReport is one executed line.
type StepReport struct {
	File     string                     `json:"file"`
	Line     int                        `json:"line"`
	Function string                     `json:"function"`
	Values   map[string]replay.Variable `json:"values"`
	Source   string                     `json:"source"`
	Depth    int                        `json:"depth"`
	Pass     int                        `json:"pass"`               // The Number of its pass.
	LeftOut  int                        `json:"left_out,omitempty"` // The statements just before it that are not in the record.
	Watches  map[string]replay.Variable `json:"watches,omitempty"`  // The values just before it, by expression.

	// These are all the values in order, including those that are not numbers.
	set, watched []replay.Variable
}

// Report lists the steps of all passes, with the values of the watched expressions before each step.
func (s *Session) Report(watches []string) (*Report, error) {
	var watched []map[Position]replay.Variable
	for _, text := range watches {
		values, err := s.watchEverywhere(text)
		if err != nil {
			return nil, err
		}
		watched = append(watched, values)
	}

	r := &Report{
		Info: s.Frame.Device, Node: s.Frame.Node.Label(), Frame: s.Frame.Number, item: Describe(s.Item),
		Steps: []StepReport{}, Notes: append([]string{}, s.Notes...), Warnings: append([]string{}, s.Frame.Warnings...),
	}
	for pass, p := range s.Passes {
		r.WorkItem = p.Trace.Item
		r.Passes = append(r.Passes, PassReport{Number: p.Launch.Number, Kernel: p.Launch.Kernel, WorkItem: p.Trace.Item, Item: p.Trace.Index})

		leftOut := 0
		for i, step := range p.Trace.Steps {
			leftOut += step.LeftOut
			if step.Kind == replay.Exit {
				continue
			}
			report := StepReport{
				File: step.Path, Line: step.Line, Function: step.Function, Values: numbersOf(step.Set), Source: step.Text,
				Depth: step.Depth, Pass: p.Launch.Number, LeftOut: leftOut, set: step.Set,
			}
			leftOut = 0
			for w, values := range watched {
				if value, has := values[Position{pass, i}]; has {
					value.Name = watches[w]
					report.watched = append(report.watched, value)
				}
			}
			report.Watches = numbersOf(report.watched)
			r.Steps = append(r.Steps, report)
		}
	}
	return r, nil
}

// numbersOf returns the variables that are known numbers, and such fields of the others, by name. It is never nil.
func numbersOf(variables []replay.Variable) map[string]replay.Variable {
	numbers := map[string]replay.Variable{}
	for _, v := range variables {
		for _, leaf := range v.Leaves() {
			numbers[leaf.Name] = leaf
		}
	}
	return numbers
}
