package builtins_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/kernels"
)

// oclgrindChildVariable is set in the environment of the child process that runs under Oclgrind.
const oclgrindChildVariable = "KERNELSCOPE_TEST_OCLGRIND"

// oclgrindDriver returns the path of Oclgrind's installable driver (ICD). The oclgrind command is of no use here: it
// works by preloading a library, which an OpenCL loader that is opened at run time bypasses.
func oclgrindDriver(t *testing.T) string {
	prefix := filepath.Dir(filepath.Dir(testkit.Need(t, "oclgrind")))
	for _, folder := range []string{"lib/oclgrind", "lib", "lib64"} {
		path := filepath.Join(prefix, folder, "liboclgrind-rt-icd.so")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	t.Skipf("oclgrind has no liboclgrind-rt-icd.so under %s", prefix)
	return ""
}

// runUnderOclgrind runs the test again in a child process whose only device is Oclgrind, and returns what each case
// printed there. When it is called in that child process, it runs the cases and returns nil.
func runUnderOclgrind(t *testing.T, cases map[string]func(*testing.T)) (reports map[string]string) {
	const opening, closing = "<<<", ">>>"
	if os.Getenv(oclgrindChildVariable) != "" {
		for _, name := range slices.Sorted(maps.Keys(cases)) {
			t.Run(name, func(t *testing.T) {
				fmt.Print(opening, name, opening)
				defer fmt.Print(closing)
				cases[name](t)
			})
		}
		return nil
	}

	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(),
		oclgrindChildVariable+"=1",
		"KERNELSCOPE_TEST_DEVICE=oclgrind",
		"OCL_ICD_VENDORS="+oclgrindDriver(t),
		"XDG_CACHE_HOME="+t.TempDir(),
		"OCLGRIND_CHECK_API=1",
		"OCLGRIND_DATA_RACES=1",
		"OCLGRIND_MAX_ERRORS=10000",
		"OCLGRIND_LOCAL_MEM_SIZE=131072", // It charges a kernel for the local memory of all kernels whose names start with its name.
	)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.5000s", err, out)
	}

	reports = map[string]string{}
	for name := range cases {
		_, rest, ran := bytes.Cut(out, []byte(opening+name+opening))
		if !ran {
			t.Fatalf("%s did not run:\n%.5000s", name, out)
		}
		report, _, _ := bytes.Cut(rest, []byte(closing))
		reports[name] = string(report)
	}
	return reports
}

// checkUninitialised runs a job twice, with different initial bytes in its variables and memory, and prints a report if
// the results differ. It replaces Oclgrind's --uninitialized, which in version 21.10 crashes where a float3 is widened,
// and does not track values through images.
func checkUninitialised(t *testing.T, j job) {
	var outcomes [][]byte
	for i, options := range []string{"", "-ftrivial-auto-var-init=pattern"} {
		t.Setenv("OCLGRIND_BUILD_OPTIONS", options)
		j.text += "\n// " + options // A different text forces a new build.
		s := start(t, j).fillMemory([]byte{0x3f, 0xff}[i])
		outcomes = append(outcomes, s.runFromStart())
	}
	if !bytes.Equal(outcomes[0], outcomes[1]) {
		fmt.Println("The result depends on an uninitialised value.")
	}
}

func TestBuiltInsRunCleanUnderOclgrind(t *testing.T) {
	testkit.Slow(t, "Oclgrind simulates every built-in")
	cases := map[string]func(*testing.T){}
	for _, name := range kernels.Names() {
		text, _ := kernels.Source(name)
		forms := map[string][]string{name: nil}
		if strings.Contains(text, "KERNELSCOPE_CPU") {
			forms[name+" for a CPU"] = []string{"KERNELSCOPE_CPU"}
		}
		for form, defines := range forms {
			cases[form] = func(t *testing.T) {
				sized := func(w, h int) job {
					j := smallJob(t, name, pixel.Size{W: w, H: h})
					j.text = cmp.Or(j.text, text)
					j.defines = defines
					return j
				}
				// This size needs several work-groups in each direction, and the last of them are partly empty.
				checkUninitialised(t, sized(35, 9))

				// OCLGRIND_QUICK runs only the first and last work-group. The pictures below fit in one group anyway, and
				// a launch of a fixed size would otherwise take seconds.
				t.Setenv("OCLGRIND_QUICK", "1")
				start(t, sized(1, 1)).runFromStart()
				start(t, sized(3, 2)).tryAllExtremes()
			}
		}
	}

	for name, report := range runUnderOclgrind(t, cases) {
		if report != "" {
			t.Errorf("%s:\n%.1500s", name, report)
		}
	}
}

func TestOclgrindFindsEachKindOfFault(t *testing.T) {
	const kernel = `
// @writes_all
kernel void faulty(global const float4 *src, global float4 *dst, int count) { int i = get_global_id(0); %s }`
	faults := []struct{ name, body, complaint string }{
		{"none", "dst[i] = src[i];", ""},
		{"race", "dst[i] = src[i]; dst[0] += src[i];", "data race"},
		{"overrun", "dst[i] = src[i + 1];", "Invalid read"},
		{"variable", "float4 taps[4]; taps[i % 4] = src[i]; dst[i] = taps[count % 4];", "uninitialised"},
		{"unwritten", "if (i > 0) dst[i] = src[i];", "uninitialised"},
		{"call", "dst[i] = src[i];", "CL_INVALID_VALUE"},
	}

	cases := map[string]func(*testing.T){}
	for _, fault := range faults {
		cases[fault.name] = func(t *testing.T) {
			j := job{text: fmt.Sprintf(kernel, fault.body), inputs: []*pixel.Image{randomImage(3, 2, 1)}}
			checkUninitialised(t, j)
			if fault.name == "call" {
				s := start(t, j)
				i := slices.IndexFunc(s.plan.Resources, func(r plan.Resource) bool {
					return r.Layout.Storage == plan.Buffer
				})
				testkit.WantError(t, device(t).Read(s.memory[i], 1<<20, make([]byte, 4)), "CL_INVALID_VALUE")
			}
		}
	}

	reports := runUnderOclgrind(t, cases)
	for _, fault := range faults {
		report, ran := reports[fault.name]
		unwanted := fault.complaint == "" && report != ""
		if ran && (!strings.Contains(report, fault.complaint) || unwanted) {
			t.Errorf("%s: want a report with %q, got:\n%.1500s", fault.name, fault.complaint, report)
		}
	}
}
