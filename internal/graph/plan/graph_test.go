package plan

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

var graphKernels = kerneltest.Kernels(source.FromText("g.cl", `
kernel void still(write_only image2d_t dst, float gain) {}
kernel void clocked(write_only image2d_t dst, int frame) {}
kernel void filter(read_only image2d_t a, write_only image2d_t dst, float gain) {}
kernel void join(read_only image2d_t a, global const float4 *b, write_only image2d_t dst) {}
kernel void fork(global const float4 *a, global float4 *out, write_only image2d_t dst) {}
kernel void change(global float4 *a, float gain) {}
kernel void blend(global float4 *a /* @bind inplace */, global const float4 *b) {}
// @then join
kernel void passes(read_only image2d_t a, write_only image2d_t dst) {}
`))

var graphFunctions = func() (kernels []signature.Kernel) {
	src := source.FromText("f.cl", `
float4 paint(float gain) {}
float4 flicker(float4 a, int frame) {}
float4 tone(float4 a, float gain) {}
float4 over(float4 a, float4 b, float gain) {}
float4 smear(float4 a, read_only image2d_t b) {}`)
	for _, src.Function = range []string{"paint", "flicker", "tone", "over", "smear"} {
		kernels = append(kernels, kerneltest.Kernels(src)...)
	}
	return kernels
}()

// digest stands for a picture in these tests: a hash of everything that went into it. A cleared picture is zero.
func digest(parts ...int) int {
	h := fnv.New32a()
	_, _ = fmt.Fprint(h, parts)
	return int(h.Sum32())
}

// frameInputs is what a frame is given.
type frameInputs struct {
	frame int
	files []int
	gains []int
}

// evaluate is the reference: it runs every node of a graph, with no plan. last holds each picture of the previous frame.
func evaluate(r Request, m frameInputs, last map[Wire]int) map[Wire]int {
	now := map[Wire]int{}
	for i, file := range m.files {
		now[Wire{Node: FromFile, Index: i}] = file
	}
	for i, n := range r.Nodes {
		var inputs, outputs []int
		for _, w := range n.Wires {
			switch {
			case !w.Previous:
				inputs = append(inputs, now[w])
			case m.frame > 0 && (n.Reset == 0 || m.frame%n.Reset > 0):
				inputs = append(inputs, last[Wire{Node: w.Node, Index: w.Index}])
			case n.Seed != nil:
				inputs = append(inputs, now[*n.Seed])
			default:
				inputs = append(inputs, 0)
			}
		}
		passWire := func(output binding.PassArg) Wire { return Wire{Node: i, Index: 100 + 10*output.Pass + output.Arg} }
		lastRound := last
		if m.frame == 0 || n.Reset > 0 && m.frame%n.Reset == 0 {
			lastRound = nil
		}
		for range n.Repeat {
			own := slices.Clone(inputs)
			fed := false
			for at, pass := range n.Passes {
				for range max(pass.Repeat, 1) {
					parts := []int{i}
					var written []Wire
					for index, arg := range pass.Args {
						self := passWire(binding.PassArg{Pass: at, Arg: index})
						switch {
						case arg.Reads():
							now[self] = own[arg.Index]
							parts = append(parts, now[self])
						case arg.Earlier != nil:
							now[self] = now[passWire(arg.Earlier.PassArg)]
							parts = append(parts, now[self])
						case arg.Previous != nil:
							parts = append(parts, lastRound[passWire(*arg.Previous.PassOutput)])
							fed = true
						case arg.Role == binding.Setting:
							parts = append(parts, m.gains[i])
						case arg.Role == binding.Frame:
							parts = append(parts, m.frame)
						}
						if arg.Writes() {
							written = append(written, self)
						}
					}
					outputs = []int{digest(append(parts, 0)...), digest(append(parts, 1)...)}
					for port, w := range written {
						now[w] = outputs[port]
					}
					copy(own, outputs[:1])
				}
			}
			lastRound = maps.Clone(now)
			for k, w := range n.Wires {
				if w.Previous && w.Node == i {
					inputs[k] = outputs[w.Index]
					fed = true
				}
			}
			if !fed {
				copy(inputs, outputs[:1])
			}
		}
		now[Wire{Node: i}] = outputs[0]
		now[Wire{Node: i, Index: 1}] = outputs[1]
	}
	return now
}

// simulateFused runs each member of a fusion on the arguments that perpixel.Fuse would give it.
func simulateFused(t *rapid.T, r Request, f Fusion, s Step, memory []int, m frameInputs) {
	args := s.Args[2:]
	results := []int{}
	for _, member := range f.Members {
		k := r.Nodes[member.Node].Passes[0].Kernel
		parts := []int{member.Node}
		for i := range k.Function.OwnParams() {
			if from, linked := member.From[i]; linked {
				parts = append(parts, results[from])
				if k.Function.Passes(i) {
					t.Fatalf("%s needs a whole image", k.Name)
				}
				continue
			}
			a := args[0]
			switch {
			case a.Source == FromControl:
				parts = append(parts, m.gains[a.Node])
			case a.Source == FromFrame:
				parts = append(parts, m.frame)
			case a.Index == s.Args[0].Index:
				t.Fatalf("%s reads what it writes", s.Kernel)
			default:
				parts = append(parts, memory[a.Index])
			}
			args = args[1:]
		}
		results = append(results, digest(append(parts, 0)...))
	}
	memory[s.Args[0].Index] = results[len(results)-1]
}

// simulate runs a step on memory that holds digests.
func simulate(t *rapid.T, s Step, memory []int, m frameInputs) {
	for _, resource := range s.Clear {
		memory[resource] = 0
	}
	switch {
	case s.Copy != nil:
		memory[s.Copy[1]] = memory[s.Copy[0]]
	case s.Kernel == "":
	case s.Node < 0:
		memory[s.Args[1].Index] = memory[s.Args[0].Index]
	default:
		parts := []int{s.Node}
		var reads, writes []int
		for i, a := range s.Args {
			reading := a.Type.Const || a.Type.Access == "read_only"
			switch {
			case a.Source == FromBytes: // a size
			case a.Source == FromControl:
				parts = append(parts, m.gains[s.Node])
			case a.Source == FromFrame:
				parts = append(parts, m.frame)
			case reading:
				parts = append(parts, memory[a.Index])
				reads = append(reads, a.Index)
			case i == 0 && a.Type.Pointer:
				parts = append(parts, memory[a.Index])
				writes = append(writes, a.Index)
			default:
				writes = append(writes, a.Index)
			}
		}
		for port, resource := range writes {
			if slices.Contains(reads, resource) {
				t.Fatalf("%s reads what it writes", s.Kernel)
			}
			memory[resource] = digest(append(parts, port)...)
		}
	}
}

// drawGraph generates a random request, with feedback, repeats, seeds and several targets.
func drawGraph(t *rapid.T, kernels []signature.Kernel) Request {
	size := pixel.Size{W: 4, H: 4}
	r := Request{Size: size, Format: pixel.RGBA32F, Interactive: rapid.Bool().Draw(t, "live"), Device: Device{
		Formats: []pixel.Format{pixel.RGBA8, pixel.RGBA32F}, MaxImage: size, MaxBytes: 1 << 20,
	}}
	r.Transfer = LinearIf(rapid.Bool().Draw(t, "linear"))
	var all []Wire
	for i := range 2 {
		space := rapid.SampledFrom([]colorspace.Space{{}, {Transfer: colorspace.Linear}, {Primaries: colorspace.Rec2020}}).Draw(t, "space")
		r.Files = append(r.Files, File{
			Layout: Layout{Size: size, Format: pixel.RGBA8}, Space: space.Resolved(false), Tagged: space.Tagged(), Animated: rapid.Bool().Draw(t, "moves"),
		})
		all = append(all, Wire{Node: FromFile, Index: i})
	}

	entries := slices.DeleteFunc(slices.Clone(kernels), func(k signature.Kernel) bool { return strings.HasPrefix(k.Name, laterPassPrefix) })
	for i, k := range rapid.SliceOfN(rapid.SampledFrom(entries), 1, 7).Draw(t, "kernels") {
		bound, err := binding.Bind("g.cl", kernels, k.Name)
		if err != nil {
			t.Fatal(err)
		}
		r.Nodes = append(r.Nodes, Node{Node: bound, ID: i, Place: "p", Wires: []Wire{}, Repeat: rapid.IntRange(1, 3).Draw(t, "repeat"), Reset: rapid.IntRange(0, 3).Draw(t, "reset")})
		for port := range bound.Outputs {
			all = append(all, Wire{Node: i, Index: port})
		}
	}

	for i := range r.Nodes {
		n := &r.Nodes[i]
		above := rapid.SampledFrom(slices.DeleteFunc(slices.Clone(all), func(w Wire) bool { return w.Node >= i }))
		for range (&resolvedNode{Node: *n}).Inputs() {
			w := above.Draw(t, "input")
			if i > 0 && rapid.Bool().Draw(t, "chained") {
				w = Wire{Node: i - 1}
			}
			if rapid.IntRange(0, 4).Draw(t, "now") == 4 {
				w = rapid.SampledFrom(all).Draw(t, "past")
				w.Previous = true
			}
			n.Wires = append(n.Wires, w)
		}
		if rapid.Bool().Draw(t, "seeded") {
			n.Seed = new(above.Draw(t, "seed"))
		}
		n.Format = rapid.SampledFrom([]pixel.Format{{}, pixel.RGBA8}).Draw(t, "format")
		if n.Passes[0].Kernel.Function != nil && rapid.IntRange(0, 4).Draw(t, "plain") < 4 {
			n.Format = pixel.Format{}
			n.Repeat = 1
		}
	}

	for _, w := range rapid.SliceOfN(rapid.SampledFrom(all), 1, 3).Draw(t, "targets") {
		r.Targets = append(r.Targets, Target{Wire: w, Format: pixel.RGBA8})
	}
	if rapid.Bool().Draw(t, "last shown") {
		r.Targets[0].Wire = Wire{Node: len(r.Nodes) - 1}
	}
	return r
}

// However memory is reused and nodes are skipped, every frame must equal the result of running everything.
func TestAnyPlanMatchesTheReference(t *testing.T) {
	fusions := 0
	for range 10 {
		rapid.Check(t, func(t *rapid.T) { checkGraph(t, drawGraph(t, slices.Concat(graphKernels, graphFunctions))) })
		rapid.Check(t, func(t *rapid.T) { fusions += len(checkGraph(t, drawGraph(t, graphFunctions)).Fusions) })
	}
	if fusions == 0 {
		t.Error("no graph was fused")
	}
	t.Logf("%d fusions", fusions)
}

// checkGraph plans a request and simulates eight frames with random changes, comparing each with the reference.
func checkGraph(t *rapid.T, r Request) *Plan {
	p, err := Make(r)
	if err != nil {
		t.Fatal(err)
	}
	schedule := NewSchedule(p)
	memory := slices.Repeat([]int{-1}, len(p.Resources))
	m := frameInputs{frame: -1, files: []int{1, 2}, gains: make([]int, len(r.Nodes))}
	var last, now map[Wire]int
	for turn := range 8 {
		if turn == 0 || rapid.IntRange(0, 3).Draw(t, "advance") > 0 {
			m.frame++
			last = now
			for _, pair := range p.Swaps {
				memory[pair[0]], memory[pair[1]] = memory[pair[1]], memory[pair[0]]
			}
		}
		if node := rapid.IntRange(-3, len(r.Nodes)-1).Draw(t, "changed"); node >= 0 {
			m.gains[node]++
		} else if file := node + 2; file >= 0 {
			m.files[file] += 2
			schedule.FileChanged(file)
		}

		values := Values{Frame: m.frame}
		for _, gain := range m.gains {
			values.Controls = append(values.Controls, [][]float64{{float64(gain)}})
		}
		for i, resource := range p.Resources {
			if resource.Lifetime == Input {
				memory[i] = m.files[resource.Input]
			}
		}

		goal := rapid.SampledFrom([]FrameScope{Show, Show, Advance}).Draw(t, "goal")
		schedule.Choose(&values, goal)
		for _, stage := range p.Stages {
			for _, step := range stage.Steps {
				i := slices.IndexFunc(p.Fusions, func(f Fusion) bool { return f.Kernel == step.Kernel && f.Node() == step.Node })
				switch {
				case !values.Runs(&step):
				case i >= 0:
					simulateFused(t, r, p.Fusions[i], step, memory, m)
				default:
					simulate(t, step, memory, m)
				}
			}
			for _, d := range stage.Shaders {
				if values.Runs(&d.Step) {
					simulateShader(t, p, d, memory, m)
				}
			}
		}

		now = evaluate(r, m, last)
		if goal == Advance {
			continue
		}
		for i, target := range r.Targets {
			if memory[p.Results[i]] != now[target.Wire] {
				t.Fatalf("target %d is wrong in frame %d of\n%+v", i, m.frame, p)
			}
		}
		if rapid.Bool().Draw(t, "flip") {
			memory[p.Result] = -1
			schedule.ResultsTaken()
		}
	}
	return p
}

func TestOnlyWhatATargetDependsOnIsNeeded(t *testing.T) {
	r := request(t, "filter filter filter")
	r.Files[0].Animated = true
	r.Targets[0].Wire = Wire{Node: 1}
	g := &graph{Request: &r, warnings: new(warnings)}
	testkit.Must(t, g.resolve())

	if !g.nodes[0].needed || !g.nodes[1].needed || g.nodes[2].needed {
		t.Error("the wrong nodes are needed")
	}
	if count, varying := g.readers(Wire{Node: 0}); count != 1 || !varying {
		t.Errorf("the first node has %d readers, and varying is %v", count, varying)
	}
}
