package debugsession

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/kernelscope/internal/lang/replay"
)

// maxSourceColumn is the widest that the source of a line may be and still have its values in the common column.
const maxSourceColumn = 72

// stepsAtEachEnd is how many of the first and of the last steps are printed of a run that is too long for its record.
const stepsAtEachEnd = 100

// Text lays the report out for a terminal. Each step is a line, indented by its depth of calls, and followed by its values.
func (r *Report) Text() string {
	var page textPage
	for _, step := range r.Steps {
		page.placeWidth = max(page.placeWidth, utf8.RuneCountInString(step.place()))
		if width := utf8.RuneCountInString(step.indentedSource()); width <= maxSourceColumn {
			page.sourceWidth = max(page.sourceWidth, width)
		}
	}

	for i, pass := range r.Passes {
		if i > 0 {
			page.WriteString("\n")
		}
		fmt.Fprintf(&page, "%s of frame %d: %s, pass %d, work-item %d,%d\n", r.item, r.Frame, pass.Kernel, pass.Number, pass.WorkItem[0], pass.WorkItem[1])
		page.writePass(slices.DeleteFunc(slices.Clone(r.Steps), func(step StepReport) bool { return step.Pass != pass.Number }))
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&page, "note: %s\n", note)
	}
	return page.String()
}

// textPage is text in three columns: the place, the source and the values.
type textPage struct {
	strings.Builder
	placeWidth, sourceWidth int
}

func (p *textPage) writePass(steps []StepReport) {
	gap := slices.IndexFunc(steps, func(step StepReport) bool { return step.LeftOut > 0 })
	if gap < 0 {
		p.writeSteps(steps)
		return
	}

	first := steps[:min(gap, stepsAtEachEnd)]
	leftOut := 0
	for i, step := range steps {
		if step.LeftOut > 0 {
			leftOut += step.LeftOut
			gap = i
		}
	}
	last := steps[max(gap, len(steps)-stepsAtEachEnd):]
	const message = "... %d statements are left out of the record, and %d more steps are printed only by --json ..."
	p.writeSteps(first)
	p.writeLine("", fmt.Sprintf(message, leftOut, len(steps)-len(first)-len(last)), nil)
	p.writeSteps(last)
}

func (p *textPage) writeSteps(steps []StepReport) {
	shown := map[string]string{}
	for _, step := range steps {
		if changed := changedValues(step.watched, shown); changed != nil {
			p.writeLine("watch", "", changed)
		}
		p.writeLine(step.place(), step.indentedSource(), step.set)
	}
}

func (p *textPage) writeLine(place, source string, values []replay.Variable) {
	if len(values) == 0 {
		fmt.Fprintf(p, "%-*s  %s\n", p.placeWidth, place, source)
		return
	}
	fmt.Fprintf(p, "%-*s  %-*s  // %s\n", p.placeWidth, place, p.sourceWidth, source, joinValues(values))
}

func (s *StepReport) place() string { return fmt.Sprintf("%s:%d", filepath.Base(s.File), s.Line) }

func (s *StepReport) indentedSource() string {
	return strings.Repeat("    ", s.Depth) + strings.Join(strings.Fields(s.Source), " ")
}

// changedValues returns the values that differ from those last shown under their names, and notes them as shown.
func changedValues(values []replay.Variable, shown map[string]string) (changed []replay.Variable) {
	for _, v := range values {
		if text := v.String(); shown[v.Name] != text {
			shown[v.Name] = text
			changed = append(changed, v)
		}
	}
	return changed
}

func joinValues(values []replay.Variable) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, v.Name+" = "+v.String())
	}
	return strings.Join(texts, ", ")
}
