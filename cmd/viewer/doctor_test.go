package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
	"example.com/kernelscope/interop/doctor/diagnosis"
)

// doctorReport is the doctor's report, with assertions on it.
type doctorReport struct {
	diagnosis.Report
	t *testing.T
}

// runDoctor runs a doctor command with --json, and also saves the report as last.json for a later --compare.
func runDoctor(t *testing.T, dir, line string, status int) doctorReport {
	t.Helper()
	e := doctorReport{t: t}
	out := launch(t, dir, line+" --json").exits(t, status).stdout.String()
	testkit.Must(t, json.Unmarshal([]byte(out), &e.Report))
	testkit.Write(t, dir, "last.json", out)
	return e
}

// expectCheck finds the check of the first GL and OpenCL pair that is named route/sync/name. The check must have the
// outcome, and the words in its detail or format.
func (e doctorReport) expectCheck(name string, outcome diagnosis.Outcome, words string) {
	e.t.Helper()
	checks := slices.Concat(e.Pairs[0].Checks, e.Device(e.Pairs[0].Device).Checks)
	i := slices.IndexFunc(checks, func(c diagnosis.Check) bool {
		return strings.TrimLeft(c.Route+"/"+c.Sync+"/"+c.Name, "/") == name
	})
	if i < 0 {
		e.t.Errorf("there is no check %s", name)
	} else if c := checks[i]; c.Outcome != outcome || !strings.Contains(c.Detail+c.Format, words) {
		e.t.Errorf("%s: got %+v, want %s with %q", name, c, outcome, words)
	}
}

func (e doctorReport) expectAdvice(words string) {
	e.t.Helper()
	if !strings.Contains(strings.Join(e.Verdict.Advice, "\n"), words) {
		e.t.Errorf("the advice lacks %q: %q", words, e.Verdict.Advice)
	}
}

// buildLibrary compiles testdata/SOURCE.c into a shared library in dir, and returns the library's path.
func buildLibrary(t *testing.T, dir, source string, flags ...string) string {
	t.Helper()
	library := filepath.Join(dir, source+".so")
	testdata := filepath.Join(testkit.Root(t), "cmd", "viewer", "testdata")
	testkit.Run(t, testdata, "clang", append(flags, "-shared", "-fPIC", "-o", library, source+".c")...)
	return library
}

func TestDoctorAgreesWithTheViewer(t *testing.T) {
	testkit.Slow(t, "it tries every route in a child process")
	screen.Start(t)
	dir, _ := sampleFolder(t)
	e := runDoctor(t, dir, "doctor --html page.html", 0)
	var rendered struct{ Route, Sync, Device string }
	launch(t, dir, "render -i in.png -k invert -o out.png --json").exits(t, 0).decodeJSON(t, &rendered)
	window := e.Verdict.Uses[0]
	headless := e.Verdict.Uses[1]
	if headless.Route != rendered.Route || headless.Sync != rendered.Sync || headless.Device != rendered.Device ||
		window.Route == "" {
		t.Errorf("the verdict is %+v, and render took %+v", e.Verdict, rendered)
	}
	if len(headless.Reasons) != slices.Index(diagnosis.Routes, headless.Route) || e.GL[0].XServer == "" {
		t.Errorf("not every better route has its reason, or the X server no name: %+v, %+v", headless, e.GL[0])
	}
	if !slices.ContainsFunc(e.OpenCL.Drivers, func(d diagnosis.Driver) bool { return slices.Contains(d.Signals, "SIGSEGV") }) {
		t.Errorf("PoCL's signal handlers went unnoticed: %+v", e.OpenCL.Drivers)
	}

	text := launch(t, dir, "doctor --compare last.json").exits(t, 0).stdout.String()
	_, end, _ := strings.Cut(text, "\nVerdict\n")
	if !strings.Contains(end, e.Verdict.Summary) || !strings.Contains(text, "Nothing has changed") {
		t.Errorf("the text does not end with the verdict, or finds changes:\n%s", text)
	}

	printed := launch(t, dir, "doctor --html").exits(t, 0).stdout.String()
	for _, page := range []string{testkit.Read(t, dir+"/page.html"), printed} {
		needsOtherFiles := strings.Contains(page, "src=") || strings.Contains(page, "href=")
		if !strings.Contains(page, "The best route is "+e.Verdict.Route) || needsOtherFiles {
			t.Errorf("the page lacks the verdict, or needs another file:\n%s", page)
		}
	}
}

func TestDoctorWithNothing(t *testing.T) {
	dir := t.TempDir()
	noDrivers := "OCL_ICD_FILENAMES= OCL_ICD_VENDORS=" + dir + " __EGL_VENDOR_LIBRARY_FILENAMES=/none VK_DRIVER_FILES=/none"
	e := runDoctor(t, dir, "DISPLAY= "+noDrivers+" doctor --full", 1)
	got := []diagnosis.Outcome{e.GL[0].Outcome, e.GL[1].Outcome, e.OpenCL.Outcome, e.Vulkan.Outcome, e.Verdict.Outcome}
	want := []diagnosis.Outcome{diagnosis.Unchecked, diagnosis.Absent, diagnosis.Absent, diagnosis.Absent, diagnosis.Fail}
	if !slices.Equal(got, want) {
		t.Errorf("GLX, EGL, OpenCL, Vulkan and the verdict are %v, want %v", got, want)
	}
	for _, advice := range []string{"pocl-opencl-icd", "DISPLAY", "libegl-mesa0"} {
		e.expectAdvice(advice)
	}

	// With OpenCL present the window might work, but without a display that cannot be checked.
	e = runDoctor(t, dir, "DISPLAY= __EGL_VENDOR_LIBRARY_FILENAMES=/none doctor", 1)
	if e.Verdict.Outcome != diagnosis.Unchecked {
		t.Errorf("the verdict is %+v", e.Verdict)
	}
}

func TestDoctorOutlivesADriver(t *testing.T) {
	for fault, want := range map[string]diagnosis.Result{
		"ABORTS": {Outcome: diagnosis.Fail, Detail: "two copies of <LLVM>"},
		"HANGS":  {Outcome: diagnosis.Unchecked, Detail: "no answer"},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			testkit.Write(t, dir, "a.icd", buildLibrary(t, dir, "crashing_driver", "-D"+fault)+"\n")
			testkit.Write(t, dir, "b.icd", "libgone.so\n")
			testkit.Write(t, dir, "c.icd", "libpocl.so.2\n")
			testkit.Write(t, dir, "d.icd", "libpocl.so.2\r\n")

			e := runDoctor(t, dir, "DISPLAY= OCL_ICD_FILENAMES= OCL_ICD_VENDORS="+dir+" doctor --html page.html", 1)
			d := e.OpenCL.Drivers
			if d[0].Outcome != want.Outcome || !strings.Contains(d[0].Detail, want.Detail) ||
				!strings.Contains(d[1].Detail, "libgone.so") ||
				d[2].Outcome != diagnosis.Pass || !strings.Contains(d[3].Detail, `"libpocl.so.2\r"`) {
				t.Errorf("the drivers are %+v", d)
			}
			e.expectCheck("copy/finish/round trip", diagnosis.Pass, "")
			e.expectAdvice("a.icd")
			if e.Verdict.Outcome == diagnosis.Pass || strings.Contains(testkit.Read(t, dir+"/page.html"), "<LLVM>") {
				t.Errorf("the verdict is a pass, or the driver's words became markup: %+v", e.Verdict)
			}
		})
	}
}

// commaLocale builds a locale that writes one half as 0,5, and returns the environment variables that select it.
func commaLocale(t *testing.T, dir string) string {
	source := testkit.Write(t, dir, "comma.txt",
		"LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n")
	charmap := testkit.Write(t, dir, "map.txt", "<code_set_name> ASCII\nCHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n")
	// localedef's status is ignored, since it complains that the other categories are missing.
	_ = exec.Command(testkit.Need(t, "localedef"), "-c", "-f", charmap, "-i", source, dir+"/comma").Run()
	if _, err := os.Stat(dir + "/comma/LC_NUMERIC"); err != nil {
		t.Skipf("localedef made no locale: %v", err)
	}
	return "LC_ALL= LANG=C LC_NUMERIC=comma LOCPATH=" + dir
}

func TestDoctorsMatrixFindsFaults(t *testing.T) {
	testkit.Slow(t, "it runs the full doctor once for each injected fault")
	t.Parallel()
	testkit.NeedEmulation(t)
	dir := t.TempDir()
	settings := "DISPLAY= " + commaLocale(t, dir) + " "
	healthy := runDoctor(t, dir, settings+"doctor --full --device cpu", 0)
	broken := []string{"3D", "1D array", "GL_R8_SNORM", "descriptors given back", "frame counters under load"}
	for _, name := range append(broken, "buffer", "renderbuffer", "cube face -Z", "mip level 2", "GL_RGBA32UI", "1080p frame") {
		healthy.expectCheck("copy/finish/"+name, diagnosis.Pass, "")
	}
	healthy.expectCheck("copy/finish/GL_BGRA, 8_8_8_8_REV", diagnosis.Pass, "CL_BGRA")
	healthy.expectCheck("share/finish/round trip", diagnosis.Absent, "lacks cl_khr_gl_sharing")
	healthy.expectCheck(diagnosis.Literal, diagnosis.Pass, "")

	layer := buildLibrary(t, dir, "faulty_layer")
	e := runDoctor(t, dir, settings+"OPENCL_LAYERS="+layer+" doctor --device cpu --compare last.json", 1)
	e.expectCheck("share/finish/round trip", diagnosis.Fail, "-9999")
	e.expectCheck("copy/finish/3D", diagnosis.Fail, "from GL to OpenCL")
	e.expectCheck("copy/finish/1D array", diagnosis.Fail, "SIGSEGV")
	e.expectCheck("copy/finish/GL_R8_SNORM", diagnosis.Unchecked, "no answer")
	e.expectCheck("copy/finish/descriptors given back", diagnosis.Fail, "1 file descriptor")
	e.expectCheck("copy/finish/frame counters under load", diagnosis.Fail, "2 of 96")
	e.expectCheck("copy/finish/cube face -Z", diagnosis.Pass, "")
	e.expectCheck(diagnosis.Literal, diagnosis.Fail, "read 0.5f as 0")
	e.expectAdvice("LC_NUMERIC=C")
	if len(e.Claims) != 1 || e.Claims[0].Extension != "cl_khr_gl_sharing" || e.Claims[0].Kind != diagnosis.Broken {
		t.Errorf("the flags are %+v", e.Claims)
	}

	for _, name := range broken {
		regressed := func(c diagnosis.Change) bool { return c.Worse && strings.HasSuffix(c.What, ", "+name) }
		if !slices.ContainsFunc(e.Comparison.Changes, regressed) {
			t.Errorf("the comparison misses %s: %+v", name, e.Comparison.Changes)
		}
	}
	if n := e.Comparison.Regressions(); n != len(broken)+1 {
		t.Errorf("%d regressions: %+v", n, e.Comparison.Changes)
	}
}

func TestDoctorProvesTheEmulation(t *testing.T) {
	testkit.Slow(t, "it runs the doctor's whole matrix")
	t.Parallel()
	testkit.NeedEmulation(t)
	e := runDoctor(t, t.TempDir(), "DISPLAY= doctor --full --emulate --device cpu", 0)
	if e.Verdict.Route != "copy" || !strings.Contains(e.Verdict.Uses[1].Reasons[0], "EMULATED") {
		t.Errorf("the emulation counts as a route: %+v", e.Verdict)
	}
	for _, sync := range []string{"finish", "implicit", "events"} {
		for _, c := range e.Pairs[0].Checks {
			if c.Route == "copy" && c.Outcome == diagnosis.Pass && (c.Group != diagnosis.SyncGroup || sync != "implicit") {
				e.expectCheck("share/"+sync+"/"+c.Name, diagnosis.Pass, "")
			}
		}
		e.expectCheck("share/"+sync+"/object queries", diagnosis.Pass, "")
		e.expectCheck("share/"+sync+"/context made with none current", diagnosis.Pass, "")
	}
	e.expectCheck("share/finish/"+diagnosis.FenceToEvent, diagnosis.Pass, "")
}

func TestDoctorRefusesBadFlags(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "cut.json", "{\n\"version\": 1,\n\"gl\": [")
	for line, words := range map[string]string{
		"--compare none.json":        "cannot read none.json",
		"--compare cut.json":         "cut.json:3",
		"--html no/folder/page.html": "cannot write",
		"--device voodoo":            `matches "voodoo"`,
	} {
		p := launch(t, dir, "doctor "+line).exits(t, 1)
		p.said(t, words)
		if p.stdout.String() != "" {
			t.Errorf("%s printed %s", line, &p.stdout)
		}
	}
	launch(t, dir, "doctor --json --html").exits(t, 2).said(t, "standard output")
}
