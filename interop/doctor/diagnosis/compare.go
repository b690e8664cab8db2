package diagnosis

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/kernelscope/internal/sys/files"
)

const (
	maxReportBytes = 16 << 20

	// A time counts as changed only if it differs by both this factor and this amount. Less is noise between runs.
	timeFactor       = 1.5
	timeMilliseconds = 0.1
)

// Changes lists how a report differs from an older report.
type Changes struct {
	File    string    `json:"file"`
	Time    time.Time `json:"time"`
	Changes []Change  `json:"changes"`
}

// Change is one difference. Old or New is empty if that report lacks the item.
type Change struct {
	What  string `json:"what"`
	Old   string `json:"old"`
	New   string `json:"new"`
	Worse bool   `json:"worse"` // the item worked in the old report, and does not in the new
}

func (c Change) String() string {
	switch {
	case c.Old == "":
		return fmt.Sprintf("%s: new, %s", c.What, c.New)
	case c.New == "":
		return fmt.Sprintf("%s: gone; was %s", c.What, c.Old)
	}
	return fmt.Sprintf("%s: %s -> %s", c.What, c.Old, c.New)
}

// Regressions returns the number of things that have stopped working.
func (c *Changes) Regressions() (n int) {
	for _, change := range c.Changes {
		if change.Worse {
			n++
		}
	}
	return n
}

// Load reads a report that viewer doctor --json wrote.
func Load(path string) (*Report, error) {
	data, err := files.Read(path, maxReportBytes)
	if err != nil {
		return nil, err
	}
	r, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s%w; give a file that viewer doctor --json wrote", path, err)
	}
	return r, nil
}

// parse decodes a report. The text of its errors is meant to follow a file name directly.
func parse(data []byte) (*Report, error) {
	text, _ := files.DecodeText(data)
	r := new(Report)
	err := json.Unmarshal([]byte(text), r)

	line := func(offset int64) int { return strings.Count(text[:min(int(offset), len(text))], "\n") + 1 }
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf(":%d: %w", line(e.Offset), err)
	}
	if r.Version > Version {
		return nil, fmt.Errorf(" has version %d, from a later viewer than this one, which reads %d", r.Version, Version)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf(":%d: there is an unexpected %s", line(e.Offset), e.Value)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf(": %w", err)
	case r.Version < 1 || r.Verdict.Outcome == "":
		return nil, errors.New(" is no report: it has no version or no verdict")
	}
	return r, nil
}

// fact is one item of a report, in the form in which reports are compared.
type fact struct {
	text, detail string
	works        bool
	milliseconds float64
	parent       string // the key of the fact that this fact depends on, such as its device
}

// facts flattens the report. The keys are the descriptions that a Change shows.
func (r *Report) facts() map[string]fact {
	facts := map[string]fact{"best route": {text: r.Verdict.Route}}
	result := func(what string, res Result, parent, more string) {
		word, _, _ := strings.Cut(res.Describe(), ":")
		text := strings.TrimSpace(word + " " + more)
		facts[what] = fact{text: text, detail: res.Detail, works: res.Outcome == Pass, parent: parent}
	}
	listed := func(owner string, extensions []string) {
		for _, e := range extensions {
			facts[owner+", "+e] = fact{text: "listed", parent: owner}
		}
	}

	for _, g := range r.GL {
		name := strings.ToUpper(g.Binding)
		result(name, g.Result, "", strings.TrimSuffix("on "+g.Renderer+" "+g.Version, "on  "))
		listed(name, g.Extensions)
	}
	for _, d := range r.OpenCL.Devices {
		facts[d.ID] = fact{text: d.Name + ", " + d.Driver, works: true}
		listed(d.ID, d.Extensions)
	}
	for _, d := range r.Vulkan.Devices {
		facts["Vulkan, "+d.Name] = fact{text: d.Driver}
	}

	for _, c := range r.allChecks() {
		place := c.device
		parent := c.device
		if c.binding != "" {
			place = fmt.Sprintf("%s, %s, %s", c.device, strings.ToUpper(c.binding), c.mode())
		}
		if c.binding != "" && c.Name != Trial {
			parent = place + ", " + Trial
		}
		more := strings.TrimSuffix("as "+c.Format, "as ")
		if c.Route == "share" && r.Device(c.device).Emulated {
			more += " (EMULATED)"
		}
		result(place+", "+c.Name, c.Result, parent, strings.TrimSpace(more))
		if c.Milliseconds > 0 {
			facts[place+", "+c.Name] = fact{text: "timed", works: true, milliseconds: c.Milliseconds, parent: parent}
		}
	}
	return facts
}

func (f fact) String() string {
	switch {
	case f.milliseconds > 0:
		return fmt.Sprintf("%.2f ms", f.milliseconds)
	case f.detail != "" && !f.works:
		return f.text + " (" + f.detail + ")"
	}
	return f.text
}

// Compare sets r.Comparison to the differences from an older report. If a whole device or route has appeared or
// disappeared, the items that depend on it are not listed as well.
func (r *Report) Compare(old *Report, file string) {
	before := old.facts()
	after := r.facts()
	all := maps.Clone(before)
	maps.Copy(all, after)

	r.Comparison = &Changes{File: file, Time: old.Time, Changes: []Change{}}
	for _, what := range slices.Sorted(maps.Keys(all)) {
		a := before[what]
		b := after[what]
		parent := all[what].parent
		low := min(a.milliseconds, b.milliseconds)
		high := max(a.milliseconds, b.milliseconds)
		addedOrRemoved := a.text == "" || b.text == ""
		switch {
		case a.text == b.text && (high < timeFactor*low || high < low+timeMilliseconds):
		// Nothing has changed.
		case addedOrRemoved && before[parent].works != after[parent].works:
		// The change of its device or route is listed instead.
		case addedOrRemoved && !a.works && !b.works && strings.HasSuffix(what, Trial):
		// The route has never worked.
		case a.text == "" && r.Full != old.Full && strings.HasSuffix(parent, Trial):
			// Only one of the reports has the full matrix.
		default:
			r.Comparison.Changes = append(r.Comparison.Changes, Change{what, a.String(), b.String(), a.works && !b.works})
		}
	}
}
