package debugsession

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"example.com/kernelscope/internal/lang/replay"
)

// maxSourceColumn is the widest that the source of a line may be and still have its values in the common column.
const maxSourceColumn = 72

// Text lays the report out for a terminal. Each step is a line, indented by its depth of calls, and followed by its values.
func (r *Report) Text() string {
	placeWidth := 0
	sourceWidth := 0
	for _, step := range r.Steps {
		placeWidth = max(placeWidth, utf8.RuneCountInString(step.place()))
		if width := utf8.RuneCountInString(step.indentedSource()); width <= maxSourceColumn {
			sourceWidth = max(sourceWidth, width)
		}
	}

	var page strings.Builder
	for i, pass := range r.Passes {
		if i > 0 {
			page.WriteString("\n")
		}
		fmt.Fprintf(&page, "%s of frame %d: %s, pass %d, work-item %d,%d\n", r.item, r.Frame, pass.Kernel, pass.Number, pass.WorkItem[0], pass.WorkItem[1])
		shown := map[string]string{}
		for _, step := range r.Steps {
			if step.Pass != pass.Number {
				continue
			}
			if step.LeftOut > 0 {
				fmt.Fprintf(&page, "%-*s  ... %d statements are left out ...\n", placeWidth, "", step.LeftOut)
			}
			if changed := changedValues(step.watched, shown); changed != nil {
				fmt.Fprintf(&page, "%-*s  %-*s  // %s\n", placeWidth, "watch", sourceWidth, "", joinValues(changed))
			}
			if len(step.set) == 0 {
				fmt.Fprintf(&page, "%-*s  %s\n", placeWidth, step.place(), step.indentedSource())
			} else {
				fmt.Fprintf(&page, "%-*s  %-*s  // %s\n", placeWidth, step.place(), sourceWidth, step.indentedSource(), joinValues(step.set))
			}
		}
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&page, "note: %s\n", note)
	}
	return page.String()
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
