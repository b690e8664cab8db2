package builtins_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
	"example.com/kernelscope/kernels"
)

// The tests here show that guards and checks change no bit of what a correct kernel computes, and raise no false alarm.

// awkwardSize needs several work-groups in each direction, and the last of them are partly empty.
var awkwardSize = pixel.Size{W: 67, H: 37}

// loweringContexts holds a context for each setting of KERNELSCOPE_LOWER that a test has asked for.
var loweringContexts = map[string]*compute.Context{}

func contextWithLowering(t *testing.T, setting string) *compute.Context {
	if loweringContexts[setting] == nil {
		t.Setenv("KERNELSCOPE_LOWER", setting)
		c, err := newContext()
		testkit.Must(t, err)
		loweringContexts[setting] = c
	}
	return loweringContexts[setting]
}

// snapshot is what one buffer or image holds after a run.
type snapshot struct {
	name  string
	bytes []byte
}

// snapshots runs the session from its start, and returns all the memory that it may write.
func (s *session) snapshots(label string) (all []snapshot) {
	if s.node.For(s.values.Controls[0]) != s.variant {
		s.load()
	}
	s.fillMemory(0).runFromStart()
	for i, r := range s.plan.Resources {
		// On a GPU, the order of canny's atomics decides which of several equivalent forests its scratch memory holds.
		varies := s.node.Name == "canny" && r.Lifetime == plan.Scratch && s.context.Device.GPU
		if r.Lifetime != plan.Input && r.Lifetime != plan.List && !varies {
			all = append(all, snapshot{fmt.Sprintf("%s with %s", r.Name, label), s.read(i).Pix[:r.Layout.UsedBytes()]})
		}
	}
	return all
}

// tour runs the session with its defaults, with each item of each menu, and with each of some further settings.
func (s *session) tour(further []settings) []snapshot {
	for _, c := range s.node.Controls {
		for _, item := range c.Menu {
			further = append(slices.Clip(further), settings{c.Name: item})
		}
	}

	all := s.snapshots("the defaults")
	for _, values := range further {
		for name, text := range values {
			s.setControl(name, text)
		}
		all = append(all, s.snapshots(fmt.Sprint(values))...)
		for i, c := range s.node.Controls {
			s.values.Controls[0][i] = c.Default
		}
	}
	return all
}

func expectSameBits(t *testing.T, what string, got, want []snapshot) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%s: it has %d buffers, and the plain kernel has %d", what, len(got), len(want))
	}
	for i, w := range want {
		for at := range w.bytes {
			if got[i].bytes[at] != w.bytes[at] {
				word := at &^ 3
				end := min(word+4, len(w.bytes))
				t.Errorf("%s: %s has % x at byte %d, and the plain kernel has % x", what, w.name, got[i].bytes[word:end], word, w.bytes[word:end])
				return
			}
		}
	}
}

// withoutGPUFusion forbids a GPU's compiler to fuse a multiplication with an addition. It does so across statements, wherever
// no branch lies between them, so the last bit of a float would depend on the guards. A CPU's compiler fuses by expression.
func withoutGPUFusion(t *testing.T, text string) string {
	if !device(t).Device.GPU {
		return text
	}
	return "#pragma OPENCL FP_CONTRACT OFF\n" + text
}

// expectSameInAllModes compares a job's plain results with its guarded and checked ones, and expects no finding. The job must
// have a text. Where the device can lower kernels, it also runs the guarded kernel lowered.
func expectSameInAllModes(t *testing.T, j job, further []settings) {
	j.text = withoutGPUFusion(t, j.text)
	startIn := func(m mode, lowering string) *session {
		j.mode = m
		j.uncached = true
		j.context = contextWithLowering(t, lowering)
		return start(t, j)
	}
	want := startIn(plain, "off").tour(further)
	expectSameBits(t, "checked", startIn(checked, "off").tour(further), want)

	s := startIn(guarded, "off")
	if reason := s.program.Plain.NoGuardsReason; reason != "" {
		t.Fatalf("it has no guards, because %s", reason)
	}
	if s.program.Plain.Guards == nil { // It has nothing to guard, so the driver gets the plain text.
		return
	}
	expectSameBits(t, "guarded", s.tour(further), want)

	if !s.context.Device.WorksInPlace() || !strings.Contains(s.program.Source.Text, "image2d_t") {
		return
	}
	s = startIn(guarded, "always")
	got := s.tour(further)
	if s.loweredSteps() == 0 || s.program.Lowered.Guards == nil {
		t.Errorf("it does not run both guarded and lowered; %s", s.program.Lowered.NoGuardsReason)
	}
	if !reflect.DeepEqual(got, want) { // Lowering itself may round differently.
		expectSameBits(t, "guarded and lowered", got, startIn(plain, "always").tour(further))
	}
}

func (s *session) loweredSteps() (count int) {
	for n, stage := range s.plan.Stages {
		for i := range stage.Steps {
			if s.stages[n].Lowered(i) {
				count++
			}
		}
	}
	return count
}

// furtherSettings reach the kernels and branches of a built-in that neither its defaults nor its menus do.
var furtherSettings = map[string][]settings{
	"gaussian": {{"sigma": "1.5"}, {"sigma": "4"}, {"sigma": "40"}},
	"median":   {{"radius": "2"}, {"radius": "3"}, {"radius": "4"}},
	"box":      {{"radius": "1"}, {"radius": "50"}, {"radius": "70"}},
	"erode":    {{"radius": "1"}, {"radius": "50"}},
	"nlm":      {{"search": "2", "patch": "5"}},
}

func TestBuiltInsAreTheSameInAllModes(t *testing.T) {
	testkit.Slow(t, "it builds every built-in up to five times")
	for _, name := range kernels.Names() {
		text, _ := kernels.Source(name)
		src, err := kernels.Load(name)
		testkit.Must(t, err)
		forms := []struct{ suffix, directives string }{{"", ""}}
		if strings.Contains(src.Text, "KERNELSCOPE_CPU") {
			forms[0].directives = "#undef KERNELSCOPE_CPU\n"
			forms = append(forms, forms[0])
			forms[1].suffix = " for a CPU"
			forms[1].directives += "#define KERNELSCOPE_CPU\n"
		}

		for _, form := range forms {
			t.Run(name+form.suffix, func(t *testing.T) {
				if form.suffix != "" && device(t).Device.GPU {
					t.Skip("its tiles do not fit in the private memory of a GPU")
				}
				j := smallJob(t, name, awkwardSize)
				j.text = form.directives + cmp.Or(j.text, text)
				if name == "resize" { // It shrinks one side and enlarges the other.
					j.size = pixel.Size{W: 29, H: 53}
				}
				expectSameInAllModes(t, j, furtherSettings[name])
			})
		}
	}
}

func TestExamplesAreTheSameInAllModes(t *testing.T) {
	testkit.Slow(t, "it builds every example up to five times")
	texts := map[string]string{"starter.cl": kernels.Starter}
	paths, err := filepath.Glob(filepath.Join(testkit.Root(t), "examples", "*.cl"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no examples: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		testkit.Must(t, err)
		texts[filepath.Base(path)] = string(text)
	}

	for file, text := range texts {
		src, err := source.Options{Headers: kernels.Headers}.LoadText(file, text)
		testkit.Must(t, err)
		for _, k := range kerneltest.Kernels(src) {
			if k.Name == "init" { // It runs as a part of the file's other kernel.
				continue
			}
			t.Run(file+":"+k.Name, func(t *testing.T) {
				j := job{kernel: k.Name, text: text, size: awkwardSize}
				for i, param := range k.Params {
					if param.Type.Access == "read_only" {
						j.inputs = append(j.inputs, randomImage(awkwardSize.W, awkwardSize.H, uint64(i)))
					}
				}
				expectSameInAllModes(t, j, nil)
			})
		}
	}
}
