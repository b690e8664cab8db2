package compute

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// openTestDevice opens the device that KERNELSCOPE_TEST_DEVICE names, or the CPU.
func openTestDevice(t *testing.T) *Context {
	t.Helper()
	c := newTestContext(t, cmp.Or(os.Getenv("KERNELSCOPE_TEST_DEVICE"), "cpu"), false)
	t.Cleanup(c.Close)
	return c
}

// bench launches the kernels of one program on memory that a test describes. One runner serves all its launches, so that the
// program is rewritten only once.
type bench struct {
	t       *testing.T
	context *Context
	program *Program
	steps   []plan.Step
	memory  []*Memory
	runner  *Runner
}

func newBench(t *testing.T, c *Context, src *source.Source) *bench {
	t.Helper()
	program, err := c.Compile(src)
	testkit.Must(t, err)
	t.Cleanup(program.Close)
	return &bench{t: t, context: c, program: program}
}

// addStep adds a launch. contents returns what an argument starts with; for local memory only its length counts.
func (b *bench) addStep(k signature.Kernel, global, local int, contents func(param int) []byte) {
	step := plan.Step{Task: len(b.steps), Kernel: k.Name, Place: k.Place, Dims: 1, Global: plan.Extent{global, 1}, Local: plan.Extent{local, 1}}
	for i, param := range k.Params {
		data := contents(i)
		arg := plan.Arg{Source: plan.FromResource, Index: len(b.memory), Type: param.Type, Name: param.Name, IsList: param.Type.Space == "constant"}
		switch {
		case param.Type.Space == "local":
			arg.Source = plan.FromLocal
			arg.Index = len(data)
		case param.Type.Image():
			b.addMemory(plan.Layout{Size: pixel.Size{W: len(data) / 16, H: 1}, Format: pixel.RGBA32F}, data)
		case param.Type.Pointer:
			b.addMemory(plan.BytesLayout(len(data)), data)
		default:
			arg.Source = plan.FromBytes
			arg.Bytes = data
		}
		step.Args = append(step.Args, arg)
	}
	b.steps = append(b.steps, step)
}

func (b *bench) addMemory(layout plan.Layout, data []byte) {
	mem, err := b.context.Allocate(layout, cl.ReadWrite)
	testkit.Must(b.t, err)
	m := Adopt(mem, layout, nil)
	b.t.Cleanup(m.Close)
	b.memory = append(b.memory, m)
	testkit.Must(b.t, b.context.Write(m, data))
}

// run launches one step, with the check or only with guards.
func (b *bench) run(step int, check bool) (findings []kernelcheck.Finding, err error) {
	if b.runner == nil {
		b.runner, err = b.context.NewRunner(b.steps, func(int) (*Program, error) { return b.program, nil })
		testkit.Must(b.t, err)
		b.t.Cleanup(b.runner.Close)
	}
	b.runner.Check = check
	b.runner.OnFinding = func(f kernelcheck.Finding) { findings = kernelcheck.Add(findings, f) }
	values := plan.Values{Skip: slices.Repeat([]bool{true}, len(b.steps))}
	values.Skip[step] = false
	err = b.runner.RunToEnd(b.memory, &values)
	return findings, err
}

// readInts returns the contents of a step's first argument.
func (b *bench) readInts(step int) []int32 {
	m := b.memory[b.steps[step].Args[0].Index]
	data := make([]byte, m.layout.Bytes())
	testkit.Must(b.t, b.context.Read(m, 0, data))
	ints := make([]int32, len(data)/4)
	_, err := binary.Decode(data, binary.NativeEndian, ints)
	testkit.Must(b.t, err)
	return ints
}

// markedProgram loads a file of kernels, each of which runs as 16 work-items in groups of 8. A buffer holds the ints from 0 to
// 15, and an image has 16x1 pixels.
func markedProgram(t *testing.T, name string) (b *bench, lines []string) {
	text := testkit.Read(t, testkit.Root(t)+"/compute/testdata/"+name)
	b = newBench(t, openTestDevice(t), source.FromText(name, text))
	for _, k := range b.program.Kernels {
		b.addStep(k, 16, 8, func(param int) (data []byte) {
			if k.Params[param].Type.Image() {
				return make([]byte, 16*16)
			}
			for i := range uint32(16) {
				data = binary.NativeEndian.AppendUint32(data, i)
			}
			return data
		})
	}
	return b, strings.Split(text, "\n")
}

// expectation matches a comment such as "// race: reads a[1]" in a test's kernel.
var expectation = regexp.MustCompile(`// (\w+( checked)?): (.*)`)

// expectedIn returns the comments of a kernel and of the helpers before it, as "FILE:LINE kind" and the text.
func expectedIn(lines []string, k signature.Kernel) map[string]string {
	file, number, _ := strings.Cut(k.Place, ":")
	var line int
	_, _ = fmt.Sscan(number, &line)
	for line > 1 && lines[line-2] != "" {
		line--
	}
	expected := map[string]string{}
	for ; line <= len(lines) && lines[line-1] != ""; line++ {
		if match := expectation.FindStringSubmatch(lines[line-1]); match != nil {
			expected[fmt.Sprintf("%s:%d %s", file, line, match[1])] = match[3]
		}
	}
	return expected
}

// The expected texts hold values, work-items and counts, so on a GPU this test shows that the findings are the same as on PoCL.
func TestEachMistakeIsFoundAtItsLine(t *testing.T) {
	testkit.Slow(t, "the driver compiles some 60 kernels")
	b, lines := markedProgram(t, "mistakes.cl")
	for i, k := range b.program.Kernels {
		t.Run(k.Name, func(t *testing.T) {
			findings, err := b.run(i, true)
			testkit.Must(t, err)
			expected := expectedIn(lines, k)
			for _, f := range findings {
				key := fmt.Sprint(f.Place, " ", f.Kind)
				want, isExpected := expected[key]
				f.Source = "" // It holds the comment.
				if !isExpected || slices.ContainsFunc(strings.Split(want, "; "), func(part string) bool { return !strings.Contains(f.String(), part) }) {
					t.Errorf("want %q, got %s %v", want, f.Kind, f)
				}
				delete(expected, key)
			}
			if len(expected) > 0 {
				t.Errorf("not found: %v", expected)
			}
		})
	}
}

func TestGuards(t *testing.T) {
	testkit.Slow(t, "the driver compiles some 20 kernels")
	b, lines := markedProgram(t, "guarded.cl")
	for i, k := range b.program.Kernels {
		t.Run(k.Name, func(t *testing.T) {
			findings, err := b.run(i, false)
			got := map[string]string{}
			for _, f := range findings {
				got[f.Place+" warning"] = f.Summary()
			}
			if err != nil {
				parts := strings.SplitN(err.Error(), ":", 3)
				got[parts[0]+":"+parts[1]+" error"], _, _ = strings.Cut(err.Error(), "\n")
			}

			for key, want := range expectedIn(lines, k) {
				if strings.HasSuffix(key, " result") {
					got[key] = fmt.Sprint(b.readInts(i))
				}
				if !strings.Contains(got[key], want) {
					t.Errorf("%s: got %q, want %q", key, got[key], want)
				}
				delete(got, key)
			}
			if len(got) > 0 {
				t.Errorf("not expected: %v", got)
			}
		})
	}
}

func TestALaunchInBatchesKeepsItsIDs(t *testing.T) {
	const text = `kernel void k(global int *out, local int *tile) {
	    tile[get_local_id(0)] = get_group_id(0) * 1000 + get_num_groups(0) + get_global_size(0) + get_global_offset(0);
	    barrier(CLK_LOCAL_MEM_FENCE);
	    out[get_global_id(0)] = tile[1 - get_local_id(0)];
	}`
	const items = 20000
	b := newBench(t, openTestDevice(t), source.FromText("k.cl", text))
	b.addStep(b.program.Kernels[0], items, 2, func(param int) []byte { return make([]byte, []int{4 * items, 32 << 10}[param]) })
	findings, err := b.run(0, true)
	testkit.Must(t, err)
	if findings != nil || b.runner.scratch.cells.bytes > items/2*(8<<10)*instrument.CellBytes*9/10 {
		t.Errorf("the shadow has %d bytes, and the findings are %v", b.runner.scratch.cells.bytes, findings)
	}
	for i, got := range b.readInts(0) {
		if want := int32(i/2*1000 + items/2 + items); got != want {
			t.Fatalf("out[%d] is %d, want %d", i, got, want)
		}
	}
}

// A kernel with a mistake runs several times, and must still advance its state once.
func TestStateAdvancesOnceUnderTheCheck(t *testing.T) {
	b := newBench(t, openTestDevice(t), source.FromText("k.cl", "kernel void k(global int *state) { state[0] += 5 + state[1]; }"))
	b.addStep(b.program.Kernels[0], 1, 1, func(int) []byte { return make([]byte, 4) })
	for frame := range int32(2) {
		findings, err := b.run(0, true)
		testkit.Must(t, err)
		if got := b.readInts(0)[0]; len(findings) != 1 || got != 5*(frame+1) {
			t.Errorf("after frame %d the state is %d, and the findings are %v", frame, got, findings)
		}
	}
}

func TestLightGuardsKeepWhatDependsOnData(t *testing.T) {
	const text = `kernel void k(global int *out, global const int *table, int shift, int gain) {
	    int i = get_global_id(0);
	    out[i] = table[i + shift] * gain;
	    out[i] += table[table[i]];
	}`
	c := openTestDevice(t)
	c.lightGuardsSetting = "always"
	b := newBench(t, c, source.FromText("k.cl", text))
	b.addStep(b.program.Kernels[0], 4, 4, func(param int) []byte { return make([]byte, []int{16, 16, 4, 4}[param]) })
	args := b.steps[0].Args
	launch := func(why string, wantLight bool, wantPlace string) {
		t.Helper()
		if b.runner != nil {
			b.runner.states[0].proof.report = nil // A launch with all guards sets it.
		}
		findings, err := b.run(0, false)
		testkit.Must(t, err)
		if ranLight := b.runner.states[0].proof.report == nil; ranLight != wantLight {
			t.Errorf("%s: the light build ran: %t", why, ranLight)
		}
		if (len(findings) == 0) != (wantPlace == "") || len(findings) > 0 && findings[0].Place != wantPlace {
			t.Errorf("%s: the findings are %v", why, findings)
		}
	}
	launch("at first", false, "")
	launch("once it is proven", true, "")
	args[3].Bytes[0] = 7
	launch("with another gain", true, "")
	args[2].Bytes[0] = 1
	launch("with another shift", false, "k.cl:3")
	launch("with that shift again", false, "k.cl:3")
	args[2].Bytes[0] = 0
	testkit.Must(t, c.Write(b.memory[args[1].Index], []byte{99, 0, 0, 0}))
	launch("with a bad index in the data", true, "k.cl:4")
}

// The light build trusts an index that depends on no data, so such an index must not start with leftovers.
func TestGuardsStartAnUnsetIndexAtZero(t *testing.T) {
	const text = `kernel void k(global int *out) {
	    for (int turn = 0; turn < 2; turn++) {
	        volatile int j;
	        if (turn == 0) j = 1;
	        out[j] += 1;
	    }
	}`
	b := newBench(t, openTestDevice(t), source.FromText("k.cl", text))
	b.addStep(b.program.Kernels[0], 1, 1, func(int) []byte { return make([]byte, 8) })
	_, err := b.run(0, false)
	testkit.Must(t, err)
	if got := b.readInts(0); !slices.Equal(got, []int32{1, 1}) {
		t.Errorf("out is %v, want [1 1]", got)
	}
}

func TestTwoMistakesOfOneKindOnOneLineAreBothReported(t *testing.T) {
	const text = "kernel void k(global int *out) { out[0] = (uchar)(out[1] + 300.0f) / out[1]; }"
	b := newBench(t, openTestDevice(t), source.FromText("k.cl", text))
	b.addStep(b.program.Kernels[0], 1, 1, func(int) []byte { return make([]byte, 8) })
	findings, err := b.run(0, true)
	testkit.Must(t, err)
	if len(findings) != 2 {
		t.Errorf("the findings are %v, want a conversion and a division", findings)
	}
}
