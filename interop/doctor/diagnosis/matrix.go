package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/remark"
)

var marks = map[Outcome]string{Pass: "ok", Fail: "FAIL", Absent: "-", Unchecked: "?"}

// matrixSection returns a table with a column for each route and sync mode that works, and a row for each check.
// The details of the checks are footnotes.
func (r *Report) matrixSection(p Pair) section {
	s := section{Title: "Matrix: " + r.pairTitle(p), Head: []string{""}, Matrix: true}
	var columns, rows []Check
	for _, c := range p.Checks {
		switch {
		case c.Name == Trial && c.Outcome == Pass:
			columns = append(columns, c)
			s.Head = append(s.Head, r.modeLabel(p, c))
		case c.Name == Trial || c.Name == Timing && c.Outcome == Pass:
		case !slices.ContainsFunc(rows, func(row Check) bool { return row.Name == c.Name }):
			rows = append(rows, c)
		}
	}
	if len(rows) == 0 {
		return section{}
	}

	s.Head = append(s.Head, "OpenCL's format")
	s.Lead = "ok: pixels went both ways; FAIL; -: not offered; ?: could not check. Numbers point to the notes."
	groups := []string{TargetGroup, FormatGroup, SyncGroup, RouteGroup}
	slices.SortStableFunc(rows, func(a, b Check) int { return slices.Index(groups, a.Group) - slices.Index(groups, b.Group) })

	var notes []string
	for _, row := range rows {
		cells := []cell{{Text: row.Name}}
		var formats []string
		for _, column := range columns {
			c := findCheck(p.Checks, column.Route, column.Sync, row.Name)
			mark := marks[c.Outcome]
			if c.Detail != "" {
				notes = remark.Add(notes, c.Detail)
				mark += fmt.Sprintf(" [%d]", slices.Index(notes, c.Detail)+1)
			}
			cells = append(cells, cell{mark, c.Outcome, c.Detail})
			if c.Format != "" && !slices.Contains(formats, c.Format) {
				formats = append(formats, c.Format)
			}
		}
		s.Rows = append(s.Rows, append(cells, cell{Text: strings.Join(formats, "; ")}))
	}

	for i, note := range notes {
		s.Notes = append(s.Notes, fmt.Sprintf("[%d] %s", i+1, note))
	}
	return s
}
