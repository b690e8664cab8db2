package diagnosis

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// trials returns a trial for each of the six modes, with the given outcomes.
func trials(outcomes ...Outcome) (checks []Check) {
	modes := []string{"share/finish", "share/implicit", "share/events", "external/finish", "external/events", "copy/finish"}
	for i, mode := range modes {
		route, sync, _ := strings.Cut(mode, "/")
		result := Result{Outcome: outcomes[i]}
		checks = append(checks, Check{Route: route, Sync: sync, Group: RouteGroup, Name: Trial, Result: result})
	}
	return checks
}

func copyOnly() []Check { return trials(Absent, Absent, Absent, Absent, Absent, Pass) }

// desktop returns the report of an NVIDIA machine on which everything works.
func desktop() *Report {
	works := Result{Outcome: Pass}
	gl := GL{Result: works, Vendor: "NVIDIA Corporation", Renderer: "GeForce", GLXServer: "NVIDIA Corporation"}
	r := &Report{Version: Version, GL: []GL{gl, gl}, Vulkan: Vulkan{Result: works}}
	r.GL[0].Binding = "glx"
	r.GL[1].Binding = "egl"
	device := Device{ID: "CUDA #0", Name: "GeForce", Driver: "580", GPU: true, Extensions: []string{
		"cl_khr_gl_sharing", "cl_khr_gl_event", "cl_khr_external_memory_opaque_fd", "cl_khr_external_semaphore_opaque_fd",
	}}
	r.OpenCL = OpenCL{Result: works, Devices: []Device{device}}
	for _, g := range r.GL {
		r.Pairs = append(r.Pairs, Pair{
			Binding: g.Binding, Device: "CUDA #0", Together: true, Chosen: true, Vulkan: "GeForce",
			Checks: trials(Pass, Pass, Pass, Pass, Pass, Pass),
		})
	}
	return r
}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(r *Report)
		route string
		words []string
	}{
		"all is well": {func(*Report) {}, "share", nil},
		"a lesser route fails": {func(r *Report) {
			r.Pairs[0].Checks[5].Result = Result{Fail, "it is black"}
		}, "share", []string{"external: works copy: FAILS: it is black", "Not even copying works"}},
		"GL on another GPU": {func(r *Report) {
			for i := range 2 {
				r.GL[i].Renderer = "Intel UHD"
				r.Pairs[i].Together = false
				r.Pairs[i].Checks = copyOnly()
			}
		}, "copy", []string{"GL runs on Intel UHD and OpenCL on GeForce", "__NV_PRIME_RENDER_OFFLOAD"}},
		"GL on the CPU": {func(r *Report) {
			r.GL[0].Software = true
			r.Pairs[0].Together = false
			r.Pairs[0].Checks = copyOnly()
		}, "share", []string{"Under GLX, GL runs on the CPU though there is a GPU, GeForce"}},
		"only under GLX": {func(r *Report) { r.Pairs[1].Checks = trials(Fail, Fail, Fail, Pass, Pass, Pass) },
			"share", []string{"shares under GLX and not under EGL", "cl_khr_gl_sharing: listed but broken, on EGL"}},
		"GLX not tried": {func(r *Report) {
			r.GL[0].Result = Result{Unchecked, "DISPLAY is not set"}
			r.Pairs = r.Pairs[1:]
			r.Pairs[0].Checks = trials(Absent, Absent, Absent, Pass, Pass, Pass)
		}, "external", []string{"only under GLX, which could not be tried", "could not check: DISPLAY"}},
		"another's X server": {func(r *Report) {
			r.GL[0].GLXServer = "SGI"
			r.Pairs[0].Checks = copyOnly()
			r.Pairs[1].Checks = copyOnly()
		}, "copy", []string{"the X server's GLX is from SGI"}},
		"a wrapper": {func(r *Report) {
			r.Environment = []string{"LD_PRELOAD=libvglfaker.so"}
			r.Pairs[0].Checks = copyOnly()
			r.Pairs[1].Checks = copyOnly()
		}, "copy", []string{"a wrapper (LD_PRELOAD=libvglfaker.so)"}},
		"CUDA's loader": {func(r *Report) {
			r.OpenCL.Loader = "/cuda/libOpenCL.so.1"
		}, "share", []string{"need a loader that knows layers"}},
		"no Vulkan": {func(r *Report) {
			r.Pairs[1].Vulkan = ""
			r.Pairs[1].Checks = copyOnly()
		}, "share", []string{"needs a Vulkan driver"}},
		"unlisted": {func(r *Report) {
			r.OpenCL.Devices[0].Extensions[0] = ""
		}, "share", []string{"cl_khr_gl_sharing: works but unlisted"}},
		"broken implicit sync": {func(r *Report) {
			r.Pairs[0].Checks[1].Outcome = Fail
			r.Pairs = r.Pairs[:1]
		}, "external", []string{"--route share --sync finish", "cl_khr_gl_event: listed but broken"}},
		"two copies of LLVM": {func(r *Report) {
			r.GL[0].LLVM = []string{"libLLVM-15.so"}
			r.OpenCL.Drivers = []Driver{{Result: Result{Outcome: Pass}, LLVM: []string{"libLLVM-17.so"}}}
			r.Pairs[0].Checks[0].Result = Result{Fail, "the process died (signal: aborted)"}
		}, "share", []string{"libLLVM-15.so, libLLVM-17.so"}},
		"nothing known": {func(r *Report) {
			for i := range 2 {
				r.Pairs[i].Checks = trials(Unchecked, Unchecked, Unchecked, Unchecked, Unchecked, Unchecked)
			}
		}, "", []string{"not all could be checked"}},
	} {
		r := desktop()
		c.spoil(r)
		r.Conclude()
		var out bytes.Buffer
		testkit.Must(t, r.WriteText(&out))
		text := strings.Join(strings.Fields(out.String()), " ")
		needlessAdvice := c.words == nil && len(r.Verdict.Advice)+len(r.Claims) > 0
		if r.Verdict.Route != c.route || (r.Verdict.Outcome == Pass) != (c.route != "") || needlessAdvice {
			t.Errorf("%s: the verdict is %+v, with %v", name, r.Verdict, r.Claims)
		}
		for _, words := range c.words {
			if !strings.Contains(text, words) {
				t.Errorf("%s: the report lacks %q:\n%s", name, words, &out)
			}
		}
	}
}

func TestAHangIsUncheckedAndBlamesNoDriver(t *testing.T) {
	silent := Result{Unchecked, "no answer in 3s"}
	for name, spoil := range map[string]func(*Report){
		"a format": func(r *Report) {
			r.Pairs[0].Checks = append(r.Pairs[0].Checks, Check{Route: "copy", Name: "GL_R8", Result: silent})
		},
		"all": func(r *Report) {
			r.Pairs = nil
			r.GL[0].Result = silent
			r.GL[1].Result = silent
			r.OpenCL = OpenCL{Result: silent, Drivers: []Driver{{Result: silent}}}
		},
	} {
		r := desktop()
		spoil(r)
		r.Conclude()
		advice := strings.Join(r.Verdict.Advice, " ")
		if r.Verdict.Outcome != Unchecked || !strings.Contains(advice, "--timeout") ||
			strings.Contains(advice, "remove") || strings.Contains(advice, "Install") {
			t.Errorf("%s: the verdict is %+v", name, r.Verdict)
		}
	}
}

func TestCompareAfterAnUpdate(t *testing.T) {
	timed := func(r *Report, ms ...float64) {
		for i, sync := range []string{"finish", "events"} {
			timing := Check{"external", sync, RouteGroup, Timing, Result{Outcome: Pass}, "", ms[i]}
			r.Pairs[1].Checks = append(r.Pairs[1].Checks, timing)
		}
		r.Pairs = r.Pairs[1:]
		r.Conclude()
	}
	old := desktop()
	r := desktop()
	format := Check{"share", "finish", FormatGroup, "GL_R8", Result{Outcome: Pass}, "CL_R", 0}
	old.Pairs[1].Checks = append(old.Pairs[1].Checks, format)
	timed(old, 0.5, 0.5)

	d := &r.OpenCL.Devices[0]
	d.Name = "GeForce RTX"
	d.Driver = "590"
	d.Extensions = d.Extensions[1:]
	r.Pairs[1].Checks[0].Result = Result{Absent, "it is gone"}
	r.Pairs[1].Checks[1].Outcome = Unchecked
	timed(r, 0.6, 2)

	r.Compare(old, "old.json")
	want := []Change{
		{"CUDA #0", "GeForce, 580", "GeForce RTX, 590", false},
		{"CUDA #0, EGL, external/events, 1080p frame", "0.50 ms", "2.00 ms", false},
		{"CUDA #0, EGL, share/finish, round trip", "works", "no (it is gone)", true},
		{"CUDA #0, EGL, share/implicit, round trip", "works", "could not check", true},
		{"CUDA #0, cl_khr_gl_sharing", "listed", "", false},
		{"best route", "share", "external", false},
	}
	if diff := cmp.Diff(want, r.Comparison.Changes); diff != "" {
		t.Error(diff)
	}
}

func TestSavedReportsLoad(t *testing.T) {
	r, err := Load("testdata/version1.json")
	testkit.Must(t, err)
	r.Compare(r, "")
	if len(r.Comparison.Changes) > 0 || r.Verdict.Route != "share" || len(r.facts()) < 20 {
		t.Errorf("it loads as %+v", r)
	}

	clean := testkit.Read(t, "testdata/version1.json")
	windows := "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(clean, "\n", "\r\n"), ""), "\x00") + "\x00"
	for _, text := range []string{"\uFEFF" + clean + "\n\n", windows} {
		again, err := parse([]byte(text))
		testkit.Must(t, err)
		if !cmp.Equal(again.Pairs, r.Pairs) {
			t.Error("another spelling loads differently")
		}
	}

	for text, words := range map[string]string{
		"":                        ":1:",
		"[]":                      "unexpected array",
		`{"route": "copy"}`:       "no report",
		`{"version": 2, "gl": 7}`: "later viewer",
		"{\n\"version\": \"1\"}":  ":2:",
	} {
		_, err := parse([]byte(text))
		testkit.WantError(t, err, words)
	}
}

func TestDamagedReportsAreRefusedOrShownSafely(t *testing.T) {
	r := desktop()
	r.Conclude()
	sound, err := json.Marshal(r)
	testkit.Must(t, err)
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(sound)-1).Draw(t, "at")
		if _, err := parse(sound[:at]); err == nil {
			t.Fatal("a cut report loads")
		}
		damaged := bytes.Clone(sound)
		damaged[at] = rapid.SampledFrom([]byte("\x1b\"0x<{")).Draw(t, "byte")
		old, err := parse(bytes.Replace(damaged, []byte("GeForce"), []byte(`\u001b[2J<i>`), 1))
		if err != nil {
			return
		}
		var text, page bytes.Buffer
		r.Compare(old, "old.json")
		if r.WriteText(&text) != nil || r.WriteHTML(&page) != nil ||
			bytes.Contains(text.Bytes(), []byte{0x1b}) || bytes.Contains(page.Bytes(), []byte("<i>")) {
			t.Fatalf("a file's words did not stay words:\n%s", &text)
		}
	})
}
