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

type examined struct {
	diagnosis.Report
	t *testing.T
}

func examine(t *testing.T, dir, line string, status int) examined {
	t.Helper()
	e := examined{t: t}
	out := launch(t, dir, line+" --json").exits(t, status).stdout.String()
	testkit.Must(t, json.Unmarshal([]byte(out), &e.Report))
	testkit.Write(t, dir, "last.json", out)
	return e
}

// found wants a check of the first pair, named as route/sync/name, to have an outcome and words in its detail or format.
func (e examined) found(name string, outcome diagnosis.Outcome, words string) {
	e.t.Helper()
	checks := slices.Concat(e.Pairs[0].Checks, e.Device(e.Pairs[0].Device).Checks)
	i := slices.IndexFunc(checks, func(c diagnosis.Check) bool { return strings.TrimLeft(c.Route+"/"+c.Sync+"/"+c.Name, "/") == name })
	if i < 0 {
		e.t.Errorf("there is no check %s", name)
	} else if c := checks[i]; c.Outcome != outcome || !strings.Contains(c.Detail+c.Format, words) {
		e.t.Errorf("%s: got %+v, want %s with %q", name, c, outcome, words)
	}
}

func (e examined) advises(words string) {
	e.t.Helper()
	if !strings.Contains(strings.Join(e.Verdict.Advice, "\n"), words) {
		e.t.Errorf("the advice lacks %q: %q", words, e.Verdict.Advice)
	}
}

func sharedLibrary(t *testing.T, dir, source string, flags ...string) string {
	t.Helper()
	library := filepath.Join(dir, source+".so")
	testkit.Run(t, filepath.Join(testkit.Root(t), "cmd", "viewer", "testdata"), "clang", append(flags, "-shared", "-fPIC", "-o", library, source+".c")...)
	return library
}

func TestDoctorAgreesWithTheViewer(t *testing.T) {
	screen.Start(t)
	dir, _ := desk(t)
	e := examine(t, dir, "doctor --html page.html", 0)
	var rendered struct{ Route, Sync, Device string }
	testkit.Must(t, json.Unmarshal([]byte(launch(t, dir, "render -i in.png -k invert -o out.png --json").exits(t, 0).stdout.String()), &rendered))
	window := e.Verdict.Uses[0]
	headless := e.Verdict.Uses[1]
	if headless.Route != rendered.Route || headless.Sync != rendered.Sync || headless.Device != rendered.Device || window.Route == "" {
		t.Errorf("the verdict is %+v, and render took %+v", e.Verdict, rendered)
	}
	if len(headless.Reasons) != slices.Index(diagnosis.Routes, headless.Route) || e.GL[0].XServer == "" {
		t.Errorf("not every better route has its reason, or the X server no name: %+v, %+v", headless, e.GL[0])
	}
	if !slices.ContainsFunc(e.OpenCL.Drivers, func(d diagnosis.Driver) bool { return slices.Contains(d.Signals, "SIGSEGV") }) {
		t.Errorf("PoCL's signal handlers went unnoticed: %+v", e.OpenCL.Drivers)
	}
	text := launch(t, dir, "doctor --compare last.json").exits(t, 0).stdout.String()
	if _, end, _ := strings.Cut(text, "\nVerdict\n"); !strings.Contains(end, e.Verdict.Summary) || !strings.Contains(text, "Nothing has changed") {
		t.Errorf("the text does not end with the verdict, or finds changes:\n%s", text)
	}
	for _, page := range []string{testkit.Read(t, dir+"/page.html"), launch(t, dir, "doctor --html").exits(t, 0).stdout.String()} {
		if !strings.Contains(page, "The best route is "+e.Verdict.Route) || strings.Contains(page, "src=") || strings.Contains(page, "href=") {
			t.Errorf("the page lacks the verdict, or needs another file:\n%s", page)
		}
	}
}

func TestDoctorWithNothing(t *testing.T) {
	dir := t.TempDir()
	e := examine(t, dir, "DISPLAY= OCL_ICD_FILENAMES= OCL_ICD_VENDORS="+dir+" __EGL_VENDOR_LIBRARY_FILENAMES=/none VK_DRIVER_FILES=/none doctor --full", 1)
	got := []diagnosis.Outcome{e.GL[0].Outcome, e.GL[1].Outcome, e.OpenCL.Outcome, e.Vulkan.Outcome, e.Verdict.Outcome}
	if want := []diagnosis.Outcome{diagnosis.Unchecked, diagnosis.Absent, diagnosis.Absent, diagnosis.Absent, diagnosis.Fail}; !slices.Equal(got, want) {
		t.Errorf("GLX, EGL, OpenCL, Vulkan and the verdict are %v, want %v", got, want)
	}
	for _, cure := range []string{"pocl-opencl-icd", "DISPLAY", "libegl-mesa0"} {
		e.advises(cure)
	}
	// With OpenCL, the window might work, and nobody knows.
	e = examine(t, dir, "DISPLAY= __EGL_VENDOR_LIBRARY_FILENAMES=/none doctor", 1)
	if e.Verdict.Outcome != diagnosis.Unchecked {
		t.Errorf("the verdict is %+v", e.Verdict)
	}
}

func TestDoctorOutlivesADriver(t *testing.T) {
	for fault, want := range map[string]diagnosis.Result{
		"ABORTS": {Outcome: diagnosis.Fail, Detail: "two copies of <LLVM>"}, "HANGS": {Outcome: diagnosis.Unchecked, Detail: "no answer"},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			testkit.Write(t, dir, "a.icd", sharedLibrary(t, dir, "dying", "-D"+fault)+"\n")
			testkit.Write(t, dir, "b.icd", "libgone.so\n")
			testkit.Write(t, dir, "c.icd", "libpocl.so.2\n")
			testkit.Write(t, dir, "d.icd", "libpocl.so.2\r\n")
			e := examine(t, dir, "DISPLAY= OCL_ICD_FILENAMES= OCL_ICD_VENDORS="+dir+" doctor --html page.html", 1)
			d := e.OpenCL.Drivers
			if d[0].Outcome != want.Outcome || !strings.Contains(d[0].Detail, want.Detail) || !strings.Contains(d[1].Detail, "libgone.so") ||
				d[2].Outcome != diagnosis.Pass || !strings.Contains(d[3].Detail, `"libpocl.so.2\r"`) {
				t.Errorf("the drivers are %+v", d)
			}
			e.found("copy/finish/round trip", diagnosis.Pass, "")
			e.advises("a.icd")
			if e.Verdict.Outcome == diagnosis.Pass || strings.Contains(testkit.Read(t, dir+"/page.html"), "<LLVM>") {
				t.Errorf("the verdict is a pass, or the driver's words became markup: %+v", e.Verdict)
			}
		})
	}
}

// commaLocale returns the settings for a locale that writes 0,5.
func commaLocale(t *testing.T, dir string) string {
	source := testkit.Write(t, dir, "comma.txt", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n")
	charmap := testkit.Write(t, dir, "map.txt", "<code_set_name> ASCII\nCHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n")
	_ = exec.Command(testkit.Need(t, "localedef"), "-c", "-f", charmap, "-i", source, dir+"/comma").Run() // it complains of the other categories
	if _, err := os.Stat(dir + "/comma/LC_NUMERIC"); err != nil {
		t.Skipf("localedef made no locale: %v", err)
	}
	return "LC_ALL= LANG=C LC_NUMERIC=comma LOCPATH=" + dir
}

func TestDoctorsMatrixFindsFaults(t *testing.T) {
	t.Parallel()
	testkit.NeedEmulation(t)
	dir := t.TempDir()
	settings := "DISPLAY= " + commaLocale(t, dir) + " "
	sound := examine(t, dir, settings+"doctor --full --device cpu", 0)
	broken := []string{"3D", "1D array", "GL_R8_SNORM", "descriptors given back", "frame counters under load"}
	for _, name := range append(broken, "buffer", "renderbuffer", "cube face -Z", "mip level 2", "GL_RGBA32UI", "1080p frame") {
		sound.found("copy/finish/"+name, diagnosis.Pass, "")
	}
	sound.found("copy/finish/GL_BGRA, 8_8_8_8_REV", diagnosis.Pass, "CL_BGRA")
	sound.found("share/finish/round trip", diagnosis.Absent, "lacks cl_khr_gl_sharing")
	sound.found(diagnosis.Literal, diagnosis.Pass, "")

	e := examine(t, dir, settings+"OPENCL_LAYERS="+sharedLibrary(t, dir, "lying")+" doctor --device cpu --compare last.json", 1)
	e.found("share/finish/round trip", diagnosis.Fail, "-9999")
	e.found("copy/finish/3D", diagnosis.Fail, "from GL to OpenCL")
	e.found("copy/finish/1D array", diagnosis.Fail, "SIGSEGV")
	e.found("copy/finish/GL_R8_SNORM", diagnosis.Unchecked, "no answer")
	e.found("copy/finish/descriptors given back", diagnosis.Fail, "1 file descriptor")
	e.found("copy/finish/frame counters under load", diagnosis.Fail, "2 of 96")
	e.found("copy/finish/cube face -Z", diagnosis.Pass, "")
	e.found(diagnosis.Literal, diagnosis.Fail, "read 0.5f as 0")
	e.advises("LC_NUMERIC=C")
	if len(e.Claims) != 1 || e.Claims[0].Extension != "cl_khr_gl_sharing" || e.Claims[0].Kind != diagnosis.Broken {
		t.Errorf("the flags are %+v", e.Claims)
	}
	for _, name := range broken {
		if !slices.ContainsFunc(e.Comparison.Changes, func(c diagnosis.Change) bool { return c.Worse && strings.HasSuffix(c.What, ", "+name) }) {
			t.Errorf("the comparison misses %s: %+v", name, e.Comparison.Changes)
		}
	}
	if n := e.Comparison.Regressions(); n != len(broken)+1 {
		t.Errorf("%d regressions: %+v", n, e.Comparison.Changes)
	}
}

func TestDoctorProvesTheEmulation(t *testing.T) {
	t.Parallel()
	testkit.NeedEmulation(t)
	e := examine(t, t.TempDir(), "DISPLAY= doctor --full --emulate --device cpu", 0)
	if e.Verdict.Route != "copy" || !strings.Contains(e.Verdict.Uses[1].Reasons[0], "EMULATED") {
		t.Errorf("the emulation counts as a route: %+v", e.Verdict)
	}
	for _, sync := range []string{"finish", "implicit", "events"} {
		for _, c := range e.Pairs[0].Checks {
			if c.Route == "copy" && c.Outcome == diagnosis.Pass && (c.Group != diagnosis.SyncGroup || sync != "implicit") {
				e.found("share/"+sync+"/"+c.Name, diagnosis.Pass, "")
			}
		}
		e.found("share/"+sync+"/object queries", diagnosis.Pass, "")
		e.found("share/"+sync+"/context made with none current", diagnosis.Pass, "")
	}
	e.found("share/finish/"+diagnosis.FenceToEvent, diagnosis.Pass, "")
}

func TestDoctorRefusesBadWishes(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "cut.json", "{\n\"version\": 1,\n\"gl\": [")
	for line, words := range map[string]string{
		"--compare none.json": "cannot read none.json", "--compare cut.json": "cut.json:3", "--html no/folder/page.html": "cannot write", "--device voodoo": `matches "voodoo"`,
	} {
		p := launch(t, dir, "doctor "+line).exits(t, 1)
		p.said(t, words)
		if p.stdout.String() != "" {
			t.Errorf("%s printed %s", line, &p.stdout)
		}
	}
	launch(t, dir, "doctor --json --html").exits(t, 2).said(t, "standard output")
}
