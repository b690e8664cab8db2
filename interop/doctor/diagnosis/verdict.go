package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Verdict is what the user should know. It passes if the viewer can work and every check that was begun could be made.
type Verdict struct {
	Outcome Outcome  `json:"outcome"`
	Summary string   `json:"summary"`
	Route   string   `json:"route,omitempty"` // the best
	Binding string   `json:"binding,omitempty"`
	Device  string   `json:"device,omitempty"`
	Uses    []Use    `json:"uses"`
	Advice  []string `json:"advice"`
}

// Use is what --route auto takes for one of the viewer's jobs.
type Use struct {
	Use     string   `json:"use"`
	Binding string   `json:"binding"`
	Device  string   `json:"device,omitempty"`
	Route   string   `json:"route,omitempty"`
	Sync    string   `json:"sync,omitempty"`
	Reasons []string `json:"reasons"` // against each better route, or against all
	Others  []string `json:"others"`  // how each lesser route fares
}

func (u Use) words() string {
	if u.Route == "" {
		return "has no proven route under " + strings.ToUpper(u.Binding)
	}
	return fmt.Sprintf("takes %s, sync %s, under %s on %s", u.Route, u.Sync, strings.ToUpper(u.Binding), u.Device)
}

var (
	uses        = []Use{{Use: "The window", Binding: "glx"}, {Use: "viewer render", Binding: "egl"}}
	routeEffect = map[string]string{
		"share": "OpenCL works on GL's own storage", "external": "GL and OpenCL work on the same Vulkan memory",
		"copy": "pixels go through host memory",
	}
)

// Words is the outcome and its cause, for a reader.
func (r Result) Words() string {
	word := map[Outcome]string{Pass: "works", Fail: "FAILS", Absent: "no"}[r.Outcome]
	return strings.TrimSuffix(cmp.Or(word, "could not check")+": "+r.Detail, ": ")
}

// usual is the trial of the sync mode that a route takes unless it is told otherwise.
func (p Pair) usual(route string) Check {
	sync := map[string]string{"share": "implicit", "external": "events"}[route]
	if c := find(p.Checks, route, sync, Trial); c.Outcome != "" && (route != "share" || c.Outcome != Absent) {
		return c
	}
	return find(p.Checks, route, "finish", Trial)
}

// chosen is the pair that the viewer takes under a binding, or if that was never learnt the first.
func (r *Report) chosen(binding string) (pair Pair, ok bool) {
	for _, p := range r.Pairs {
		if p.Binding == binding && (p.Chosen || !ok) {
			pair = p
			ok = true
		}
	}
	return pair, ok
}

func (r *Report) use(u Use) Use {
	u.Reasons = []string{}
	u.Others = []string{}
	p, ok := r.chosen(u.Binding)
	g := r.gl(u.Binding)
	switch {
	case g.Outcome != Pass:
		u.Reasons = append(u.Reasons, "GL: "+g.Words())
		return u
	case !ok:
		u.Reasons = append(u.Reasons, "OpenCL: "+cmp.Or(r.OpenCL.Detail, "no device supports images"))
		return u
	}
	d := r.Device(p.Device)
	for _, route := range Routes {
		c := p.usual(route)
		switch {
		case u.Route != "":
			u.Others = append(u.Others, route+": "+c.Words())
		case c.Outcome == Pass && route == "share" && d.Emulated:
			u.Reasons = append(u.Reasons, "not share: it is only EMULATED, by copying, which auto never takes")
		case c.Outcome == Pass:
			u.Device = d.Name
			u.Route = route
			u.Sync = c.Sync
		case c.Outcome == Absent:
			u.Reasons = append(u.Reasons, fmt.Sprintf("not %s: %s", route, c.Detail))
		default:
			u.Reasons = append(u.Reasons, fmt.Sprintf("not %s: %s", route, c.Words()))
		}
	}
	return u
}

func (r *Report) verdict() Verdict {
	v := Verdict{Outcome: Fail, Summary: "No route works.", Advice: r.advice()}
	for _, u := range uses {
		v.Uses = append(v.Uses, r.use(u))
	}
	for _, route := range Routes {
		if i := slices.IndexFunc(v.Uses, func(u Use) bool { return u.Route == route }); i >= 0 {
			v.Outcome = Pass
			v.Route = route
			v.Binding = v.Uses[i].Binding
			v.Device = v.Uses[i].Device
			v.Summary = fmt.Sprintf("The best route is %s, under %s on %s: %s.", route, strings.ToUpper(v.Binding), v.Device, routeEffect[route])
			break
		}
	}
	unknown := r.unknowns()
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

// unknowns reports whether a route may work that was not tried.
func (r *Report) unknowns() bool {
	if r.OpenCL.Outcome == Absent {
		return false
	}
	return r.OpenCL.Outcome == Unchecked || slices.ContainsFunc(r.GL, func(g GL) bool { return g.Outcome == Unchecked }) || r.count(Unchecked) > 0
}

func (r *Report) count(o Outcome) (n int) {
	for _, c := range r.checks() {
		if c.Outcome == o {
			n++
		}
	}
	return n
}

// placed is a check and where it ran.
type placed struct {
	Check
	binding, device string
}

func (r *Report) checks() (all []placed) {
	for _, d := range r.OpenCL.Devices {
		for _, c := range d.Checks {
			all = append(all, placed{c, "", d.ID})
		}
	}
	for _, p := range r.Pairs {
		for _, c := range p.Checks {
			all = append(all, placed{c, p.Binding, p.Device})
		}
	}
	return all
}
