package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Verdict sums up the report for the user. It passes if the viewer can work and no check was left unchecked.
type Verdict struct {
	Outcome Outcome  `json:"outcome"`
	Summary string   `json:"summary"`
	Route   string   `json:"route,omitempty"` // the best route that works
	Binding string   `json:"binding,omitempty"`
	Device  string   `json:"device,omitempty"`
	Uses    []Use    `json:"uses"`
	Advice  []string `json:"advice"`
}

// Use describes what --route auto chooses for one use of the viewer: the window, or viewer render.
type Use struct {
	Use     string   `json:"use"`
	Binding string   `json:"binding"`
	Device  string   `json:"device,omitempty"`
	Route   string   `json:"route,omitempty"`
	Sync    string   `json:"sync,omitempty"`
	Reasons []string `json:"reasons"` // why each better route was not chosen, or why no route works
	Others  []string `json:"others"`  // the result of each route that ranks lower
}

func (u Use) describe() string {
	if u.Route == "" {
		return "has no proven route under " + strings.ToUpper(u.Binding)
	}
	return fmt.Sprintf("takes %s, sync %s, under %s on %s", u.Route, u.Sync, strings.ToUpper(u.Binding), u.Device)
}

var (
	uses        = []Use{{Use: "The window", Binding: "glx"}, {Use: "viewer render", Binding: "egl"}}
	routeEffect = map[string]string{
		"share":    "OpenCL works on GL's own storage",
		"external": "GL and OpenCL work on the same Vulkan memory",
		"copy":     "pixels go through host memory",
	}
)

// Describe returns the outcome and its cause as text for the user.
func (r Result) Describe() string {
	word := map[Outcome]string{Pass: "works", Fail: "FAILS", Absent: "no"}[r.Outcome]
	return strings.TrimSuffix(cmp.Or(word, "could not check")+": "+r.Detail, ": ")
}

// defaultTrial returns the trial of the sync mode that a route uses by default.
func (p Pair) defaultTrial(route string) Check {
	sync := map[string]string{"share": "implicit", "external": "events"}[route]
	c := findCheck(p.Checks, route, sync, Trial)
	if c.Outcome != "" && (route != "share" || c.Outcome != Absent) {
		return c
	}
	return findCheck(p.Checks, route, "finish", Trial)
}

// chosenPair returns the pair that the viewer uses under a binding. If that is unknown, it returns the first pair.
func (r *Report) chosenPair(binding string) (pair Pair, ok bool) {
	for _, p := range r.Pairs {
		if p.Binding == binding && (p.Chosen || !ok) {
			pair = p
			ok = true
		}
	}
	return pair, ok
}

// resolveUse fills in the route that --route auto chooses for a use, and the reasons.
func (r *Report) resolveUse(u Use) Use {
	u.Reasons = []string{}
	u.Others = []string{}
	p, ok := r.chosenPair(u.Binding)
	g := r.gl(u.Binding)
	switch {
	case g.Outcome != Pass:
		u.Reasons = append(u.Reasons, "GL: "+g.Describe())
		return u
	case !ok:
		u.Reasons = append(u.Reasons, "OpenCL: "+cmp.Or(r.OpenCL.Detail, "no device supports images"))
		return u
	}

	d := r.Device(p.Device)
	for _, route := range Routes {
		c := p.defaultTrial(route)
		switch {
		case u.Route != "":
			u.Others = append(u.Others, route+": "+c.Describe())
		case c.Outcome == Pass && route == "share" && d.Emulated:
			u.Reasons = append(u.Reasons, "not share: it is only EMULATED, by copying, which auto never takes")
		case c.Outcome == Pass:
			u.Device = d.Name
			u.Route = route
			u.Sync = c.Sync
		case c.Outcome == Absent:
			u.Reasons = append(u.Reasons, fmt.Sprintf("not %s: %s", route, c.Detail))
		default:
			u.Reasons = append(u.Reasons, fmt.Sprintf("not %s: %s", route, c.Describe()))
		}
	}
	return u
}

func (r *Report) verdict() Verdict {
	v := Verdict{Outcome: Fail, Summary: "No route works.", Advice: r.advice()}
	for _, u := range uses {
		v.Uses = append(v.Uses, r.resolveUse(u))
	}
	for _, route := range Routes {
		if i := slices.IndexFunc(v.Uses, func(u Use) bool { return u.Route == route }); i >= 0 {
			v.Outcome = Pass
			v.Route = route
			v.Binding = v.Uses[i].Binding
			v.Device = v.Uses[i].Device
			v.Summary = fmt.Sprintf("The best route is %s, under %s on %s: %s.",
				route, strings.ToUpper(v.Binding), v.Device, routeEffect[route])
			break
		}
	}

	unknown := r.hasUntriedRoutes()
	switch {
	case v.Outcome == Pass && r.OpenCL.Outcome == Unchecked:
		v.Outcome = Unchecked
		v.Summary = "With all of its drivers OpenCL did not start in time. Without the one to blame: " + v.Summary
	case v.Outcome == Pass && r.OpenCL.Outcome != Pass:
		v.Outcome = Fail
		v.Summary = "Every OpenCL program fails as it starts, the viewer too. Without the driver to blame: " + v.Summary
	case v.Outcome == Fail && unknown:
		v.Outcome = Unchecked
		v.Summary = "No route was seen to work, and not all could be checked."
	}

	if n := r.count(Fail); n > 0 {
		v.Summary += fmt.Sprintf(" %d check(s) failed.", n)
	}
	if n := r.count(Unchecked); n > 0 {
		v.Summary += fmt.Sprintf(" %d could not be made.", n)
		if v.Outcome == Pass {
			v.Outcome = Unchecked
		}
	}
	return v
}

// hasUntriedRoutes reports whether a route that could not be tried might work.
func (r *Report) hasUntriedRoutes() bool {
	if r.OpenCL.Outcome == Absent {
		return false
	}
	glUnchecked := slices.ContainsFunc(r.GL, func(g GL) bool { return g.Outcome == Unchecked })
	return r.OpenCL.Outcome == Unchecked || glUnchecked || r.count(Unchecked) > 0
}

func (r *Report) count(o Outcome) (n int) {
	for _, c := range r.allChecks() {
		if c.Outcome == o {
			n++
		}
	}
	return n
}

// locatedCheck is a check with the binding and the device that it ran on.
type locatedCheck struct {
	Check
	binding, device string
}

func (r *Report) allChecks() (all []locatedCheck) {
	for _, d := range r.OpenCL.Devices {
		for _, c := range d.Checks {
			all = append(all, locatedCheck{c, "", d.ID})
		}
	}
	for _, p := range r.Pairs {
		for _, c := range p.Checks {
			all = append(all, locatedCheck{c, p.Binding, p.Device})
		}
	}
	return all
}
