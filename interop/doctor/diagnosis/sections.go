package diagnosis

import (
	"fmt"
	"slices"
	"strings"
)

// section is a titled part of the report. The text and the HTML page are both made from sections.
type section struct {
	Title  string
	Lead   string   // a sentence above the table
	Head   []string // the column headings
	Rows   [][]cell
	Notes  []string
	Matrix bool // the rows have many columns, instead of a name and a text
}

type cell struct {
	Text    string
	Outcome Outcome
	Tip     string
}

// addRows adds a row for each line that is not empty. Only the first row shows the name and the outcome.
func (s *section) addRows(name string, outcome Outcome, lines ...string) {
	for _, line := range lines {
		if line != "" {
			s.Rows = append(s.Rows, []cell{{Text: name}, {Text: line, Outcome: outcome}})
			name = ""
			outcome = ""
		}
	}
}

func labelled(label string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return label + strings.Join(items, ", ")
}

func deviceKind(gpu bool) string {
	if gpu {
		return "GPU"
	}
	return "CPU"
}

// sections returns the sections that are not empty. The verdict is the last.
func (r *Report) sections() []section {
	all := []section{r.glSection(), r.openCLSection(), r.vulkanSection(), r.compilerSection(), r.pairSection()}
	for _, p := range r.Pairs {
		all = append(all, r.routeSection(p))
		if r.Full {
			all = append(all, r.matrixSection(p))
		}
	}

	flags := section{Title: "Extensions that are not as listed"}
	environment := section{Title: "Environment", Notes: r.Environment}
	for _, c := range r.Claims {
		flags.Notes = append(flags.Notes, c.String())
	}
	all = append(all, flags, environment, r.changeSection(), r.verdictSection())
	return slices.DeleteFunc(all, func(s section) bool { return len(s.Rows)+len(s.Notes)+len(s.Lead) == 0 })
}

func (r *Report) glSection() section {
	s := section{Title: "GL"}
	for _, g := range r.GL {
		name := strings.ToUpper(g.Binding)
		if g.Outcome != Pass {
			s.addRows(name, g.Outcome, g.Describe())
			continue
		}
		s.addRows(name, "", fmt.Sprintf("%s (%s), GL %s", g.Renderer, deviceKind(!g.Software), g.Version),
			labelled("loads ", g.LLVM))
		if g.XServer != "" {
			s.addRows("", "", fmt.Sprintf("X server by %s, with GLX by %s; this side's GLX by %s", g.XServer, g.GLXServer, g.GLXClient))
		}
	}
	return s
}

func (r *Report) openCLSection() section {
	s := section{Title: "OpenCL"}
	if r.OpenCL.Outcome != Pass {
		s.addRows("together", r.OpenCL.Outcome, r.OpenCL.Describe())
	}
	s.addRows("loader", "", r.OpenCL.Loader)
	if r.OpenCL.Loader != "" && !r.OpenCL.Layers {
		s.addRows("", "", "knows no layers")
	}
	for _, d := range r.OpenCL.Devices {
		name := fmt.Sprint("device ", d.Number)
		if d.Number < 0 {
			name = "no images"
		}
		s.addRows(name, "", fmt.Sprintf("%s (%s)", d.Name, deviceKind(d.GPU)), d.Driver)
		for _, c := range d.Checks {
			s.addRows("", c.Outcome, c.Name+": "+c.Describe())
		}
	}
	for _, d := range r.OpenCL.Drivers {
		s.addRows("driver", d.Outcome, fmt.Sprintf("%s (%s), alone: %s", d.File, d.Library, d.Describe()),
			labelled("loads ", d.LLVM), labelled("replaces the program's handlers for ", d.Signals))
	}
	return s
}

func (r *Report) vulkanSection() section {
	s := section{Title: "Vulkan"}
	if r.Vulkan.Outcome != Pass {
		s.addRows("loader", r.Vulkan.Outcome, r.Vulkan.Describe())
	}
	for _, d := range r.Vulkan.Devices {
		exports := map[bool]string{true: "exports", false: "does not export"}[d.Exports]
		s.addRows("device", "", fmt.Sprintf("%s (%s), %s; %s memory and semaphores",
			d.Name, deviceKind(d.GPU), d.Driver, exports))
	}
	return s
}

func (r *Report) compilerSection() section {
	s := section{Title: "Reading kernels"}
	s.addProgram("clang", r.Clang)
	s.addProgram("glslang", r.Glslang)
	return s
}

// addProgram adds nothing for a report from a version that did not look for the program.
func (s *section) addProgram(name string, found Result) {
	switch found.Outcome {
	case "":
	case Pass:
		s.addRows(name, "", found.Detail)
	default:
		s.addRows(name, found.Outcome, found.Describe())
	}
}

func (r *Report) pairSection() section {
	s := section{Title: "What belongs together"}
	for _, p := range r.Pairs {
		line := fmt.Sprintf("OpenCL device %d is not GL's: %s", r.Device(p.Device).Number, p.Evidence)
		if p.Together {
			line = fmt.Sprintf("OpenCL device %d is GL's: %s", r.Device(p.Device).Number, p.Evidence)
		}
		s.addRows(strings.ToUpper(p.Binding), "", line)
		if best, _ := r.chosenPair(p.Binding); best.Device == p.Device && p.Vulkan != "" {
			s.addRows(strings.ToUpper(p.Binding), "", "Vulkan's "+p.Vulkan+" is GL's")
		}
	}
	return s
}

func (r *Report) modeLabel(p Pair, c Check) string {
	if c.Route == "share" && r.Device(p.Device).Emulated {
		return c.mode() + " EMULATED"
	}
	return c.mode()
}

func (r *Report) routeSection(p Pair) section {
	s := section{Title: "Routes: " + r.pairTitle(p)}
	for _, route := range Routes {
		trials := slices.DeleteFunc(slices.Clone(p.Checks), func(c Check) bool { return c.Route != route || c.Name != Trial })
		differs := func(c Check) bool { return c.Result != trials[0].Result }
		if len(trials) > 1 && trials[0].Outcome != Pass && !slices.ContainsFunc(trials, differs) {
			// Every sync mode has the same problem, so one row says it all.
			s.addRows(route, trials[0].Outcome, trials[0].Describe())
			continue
		}
		for _, c := range trials {
			words := c.Describe()
			if timed := findCheck(p.Checks, route, c.Sync, Timing); timed.Outcome == Pass {
				words += fmt.Sprintf(", %.2f ms a %s", timed.Milliseconds, Timing)
			}
			s.addRows(r.modeLabel(p, c), c.Outcome, words)
		}
	}
	return s
}

func (r *Report) changeSection() section {
	c := r.Comparison
	if c == nil {
		return section{}
	}
	s := section{Title: fmt.Sprintf("Changes since %s (%s)", c.File, c.Time.Format("2006-01-02 15:04"))}
	if len(c.Changes) == 0 {
		s.Lead = "Nothing has changed."
	}
	for _, change := range c.Changes {
		if change.Worse {
			s.addRows("WORSE", Fail, change.String())
		} else {
			s.addRows("", "", change.String())
		}
	}
	return s
}

func (r *Report) verdictSection() section {
	s := section{Title: "Verdict", Lead: r.Verdict.Summary}
	for _, u := range r.Verdict.Uses {
		s.addRows(u.Use, "", slices.Concat([]string{u.describe()}, u.Reasons, u.Others)...)
	}
	s.addRows("What to do", "", r.Verdict.Advice...)
	return s
}
