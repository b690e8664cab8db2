package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// partsKernels are the small kernels from which the tests build their pipelines.
const partsKernels = `#define HERE (int2)(get_global_id(0), get_global_id(1))
#define READ(m) read_imagef(m, HERE % get_image_dim(m))
kernel void level(write_only image2d_t dst, float4 value) { write_imagef(dst, HERE, value); }
kernel void plus(read_only image2d_t a, write_only image2d_t dst, float4 value) { write_imagef(dst, HERE, READ(a) + value); }
kernel void sum(read_only image2d_t a, read_only image2d_t b, write_only image2d_t dst) {
    write_imagef(dst, HERE, READ(a) + READ(b));
}
kernel void split(read_only image2d_t a, write_only image2d_t low, global float4 *high, int width) {
    write_imagef(low, HERE, 0.25f * READ(a));
    high[HERE.y * width + HERE.x] = 0.75f * READ(a);
}
`

// pipelineFolder is sampleFolder with job/p.toml and job/parts.cl added. The pipeline is in a folder of its own to
// show that its paths are relative to the file.
func pipelineFolder(t *testing.T, text string) (dir string, picture *pixel.Image) {
	dir, picture = sampleFolder(t)
	testkit.Write(t, dir, "job/parts.cl", partsKernels)
	testkit.Write(t, dir, "job/p.toml", text)
	return dir, picture
}

// renderReds renders a pipeline of one pixel. It returns the pixel's red in each frame, and how often each node ran.
func renderReds(t *testing.T, nodes, frames string) (values []float32, runs map[string]int) {
	t.Helper()
	dir, _ := pipelineFolder(t, "version = 1\nsize = '1x1'\n"+nodes)
	r := renderJSON(t, dir, "render job/p.toml -o f%d.pfm --frames "+frames)
	for _, name := range r.Outputs {
		values = append(values, readImage(t, dir+"/"+name).At(0, 0)[0])
	}
	return values, r.Runs
}

// tomlNode returns the text of a node that runs a kernel of parts.cl, with further lines.
func tomlNode(kernel string, lines ...string) string {
	return tomlNodeOf("parts.cl:"+kernel, lines...)
}

func TestPipelineOverTime(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
	seed := tomlNode("level", "set.value = 100")
	one := "set.value = 1"
	seeded := func(reset string) string {
		return seed + tomlNode("plus", "inputs = 'previous'", "seed = 'level'", reset, one)
	}
	for name, c := range map[string]struct{ nodes, frames, want string }{
		"feedback":         {tomlNode("plus", "inputs = 'previous'", one), "3", "[1 2 3]"},
		"seed and reset":   {seeded("reset = 3"), "5", "[101 102 103 101 102]"},
		"a late part":      {seeded("reset = 4"), "5-6", "[102 103]"},
		"repeat":           {seed + tomlNode("plus", "repeat = 7", one), "2", "[107 107]"},
		"repeat, feedback": {seed + tomlNode("sum", "inputs = ['level', 'previous']", "repeat = 3"), "3", "[300 600 900]"},
		"repeat, bound":    {seed + tomlNode("sum", "bind.b = 'previous'", "repeat = 2"), "1-2", "[400 600]"},
		"a later node's": {
			tomlNode("plus", "name = 'first'", "inputs = 'previous:second'", one) +
				tomlNode("plus", "name = 'second'", "set.value = 10"),
			"3", "[11 22 33]",
		},
		"an earlier node's": {seed + tomlNode("plus", "inputs = 'previous:level'", one), "3", "[1 101 101]"},
		"keyframes": {
			tomlNode("level", "keys.value = [{frame = 1, value = 2}, {frame = 3, value = 6}, "+
				"{frame = 5, value = 0, ease = 'step'}, {frame = 9, value = 32, ease = 'smooth'}]"),
			"11", "[2 2 4 6 6 0 5 16 27 32 32]",
		},
		"a node's format": {
			tomlNode("level", "set.value = 0.3", "format = 'r8ui'") +
				tomlNode("plus", "repeat = 2", "set.value = 9", "format = 'rgba8'"),
			"1", "[1]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got, _ := renderReds(t, c.nodes, c.frames); fmt.Sprint(got) != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestOnlyChangedNodesRunAgain(t *testing.T) {
	reds, runs := renderReds(t, tomlNode("level", "set.value = 100")+tomlNode("plus", "name = 'still'", "set.value = 10")+
		tomlNode("level", "name = 'keyed'", "keys.value = [{frame = 0, value = 0}, {frame = 2, value = 2}]")+
		tomlNode("plus", "name = 'after'", "set.value = 0")+tomlNode("sum", "inputs = ['still', 'after']"), "5")
	want := map[string]int{"level": 1, "still": 1, "keyed": 3, "after": 3, "sum": 3}
	if !maps.Equal(runs, want) || fmt.Sprint(reds) != "[110 111 112 112 112]" {
		t.Errorf("%v gave %v", runs, reds)
	}
}

func TestGraphWithSeveralInputsAndOutputs(t *testing.T) {
	// The file has a byte order mark and CRLF line endings.
	dir, picture := pipelineFolder(t, "\ufeff"+strings.ReplaceAll(`version = 1
output = ["whole", "split.high", "small"]
[inputs]
photo = "../in.png"
other = { file = "../in.png" }
`+tomlNode("split")+tomlNode("plus", "name = 'small'", "inputs = 'other'", "size = [5, 3]", "set.value = 0")+
		tomlNode("sum", "name = 'whole'", "inputs = ['split.low', 'split.high']"), "\n", "\r\n"))
	other := pixel.Pattern(pixel.Size{W: 9, H: 8}, pixel.RGBA8, 70)
	testkit.Must(t, imagefile.Write(dir+"/other.png", other))

	launch(t, dir, "render job/p.toml -i in.png -i other.png -o whole.png -o high.png -o small.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/whole.png"), 0, picture.At))
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/high.png"), 0.6/255, func(x, y int) [4]float32 {
		c := picture.At(x, y)
		return [4]float32{0.75 * c[0], 0.75 * c[1], 0.75 * c[2], 0.75 * c[3]}
	}))
	small := readImage(t, dir+"/small.png")
	if small.Size != (pixel.Size{W: 5, H: 3}) || testkit.Compare(small, 0, other.At) != nil {
		t.Errorf("the small output is %v, or has other pixels", small.Size)
	}

	launch(t, dir, "render job/p.toml -k invert -o inverted.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/inverted.png"), 1e-5, testkit.Inverted(picture)))
}

func TestPipelineTakesTablesSequencesAndTheSizeFlag(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Must(t, os.Rename(dir+"/in.png", testkit.Write(t, dir, "100%d/f7.png", "")))
	testkit.Write(t, dir, "100%d/turn.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
	for _, inputs := range []string{"", "inputs = ['clip', 'look'],"} {
		testkit.Write(t, dir, "100%d/p.toml", `version = 1
inputs = { look = 'turn.cube', clip = 'f%d.png' }
nodes = [{ `+inputs+` kernel = 'lut', size = '3x3' }]`)
		launch(t, dir, "render 100%d/p.toml --size 20x10 -o out.png").exits(t, 0)
		got := readImage(t, dir+"/out.png")
		if got.Size != (pixel.Size{W: 20, H: 10}) || testkit.Compare(got, 1e-5, testkit.Inverted(picture)) != nil {
			t.Errorf("%q gave other pixels, or %v", inputs, got.Size)
		}
	}
}

func TestPipelineErrorsNameFileLineAndKey(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
	for text, words := range map[string][]string{
		tomlNode("level", "set.valu = 1"):                                {"p.toml:4: nodes[1].set.valu", "level has value"},
		tomlNode("level", "set.value = [1, 2]"):                          {"p.toml:4: nodes[1].set.value", "4 number"},
		tomlNode("level", "keys.value = [", "{frame = 0, value = 'x'}]"): {"p.toml:5: nodes[1].keys.value[1].value"},
		tomlNode("level", "bind.dst = 'input'"):                          {"p.toml:4: nodes[1].bind.dst", "cannot be"},
		tomlNode("level", "bind.nope = 'input'"):                         {"p.toml:4: nodes[1].bind.nope", "no argument"},
		tomlNode("level", "local = '7x7'"):                               {"p.toml:4: nodes[1].local", "does not divide"},
		tomlNode("level", "reset = 3"):                                   {"p.toml:4: nodes[1].reset", "no feedback"},
		tomlNode("level") + tomlNode("sum"):                              {"p.toml:5: nodes[2]", "picture 2"},
		tomlNode("level") + tomlNode("plus", "inputs = 'level.out'"):     {"p.toml:7: nodes[2].inputs", "it has dst"},
		tomlNode("nope"): {"p.toml:3: nodes[1].kernel", `"nope"`},
		"[inputs]\nphoto = 'gone.png'\n" + tomlNode("plus"): {"p.toml:3: inputs.photo", "job/gone.png"},
	} {
		dir, _ := pipelineFolder(t, "version = 1\n"+text)
		launch(t, dir, "render job/p.toml -o out.png").exits(t, exitFailed).said(t, words...)
	}
}

func TestAnimatedExamples(t *testing.T) {
	examples := filepath.Join(testkit.Root(t), "examples")
	pipelines, _ := filepath.Glob(examples + "/*.toml")
	jobs := [][]string{{"-k", examples + "/streamers.cl"}, {"-k", "julia", "-k", examples + "/vignette.cl"}}
	stills := []string{"deconvolve.toml", "deconvolve_step.toml", "pyramid.toml"} // Other tests compare these with references.
	for _, path := range pipelines {
		if !slices.Contains(stills, filepath.Base(path)) {
			jobs = append(jobs, []string{path})
		}
	}

	for _, job := range jobs {
		dir := t.TempDir()
		p := launch(t, dir, "render --size 160x96 --frames 9 -o f%d.png", job...).exits(t, 0)
		first := readImage(t, dir+"/f0.png")
		last := readImage(t, dir+"/f8.png")
		flat := last.Every(func(c [4]float32) bool { return c == last.At(0, 0) })
		if flat || bytes.Equal(first.Pix, last.Pix) || strings.Contains(p.stderr.String(), "warning") {
			t.Errorf("%v is flat, stands still, or warns:\n%s", job, &p.stderr)
		}
	}
	if len(pipelines) < len(stills)+2 {
		t.Errorf("the pipelines are %v", pipelines)
	}
}

// The job has feedback, a changing input and geometry. Separate processes render its ranges of frames.
func TestFarmGivesTheFramesOfAWholeRun(t *testing.T) {
	testkit.Slow(t, "it starts a render for each part of the job")
	dir := t.TempDir()
	testkit.Write(t, dir, "trail.cl", trailKernel)
	testkit.Write(t, dir, "parts.cl", partsKernels)
	testkit.Write(t, dir, "job.toml", `version = 1
inputs.clip = "in%03d.png"
nodes = [
  { kernel = "mesh" },
  { kernel = "parts.cl:sum", inputs = ["clip", "mesh"] },
  { kernel = "trail.cl", inputs = ["sum", "previous"] },
]`)
	for i := range 12 {
		picture := pixel.Pattern(pixel.Size{W: 48, H: 32}, pixel.RGBA8, 20*i)
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/in%03d.png", dir, 101+i), picture))
	}

	launch(t, dir, "render job.toml -o whole%02d.exr").exits(t, 0)
	t.Setenv(runAsViewer, "1")
	t.Setenv("PARALLEL_HOME", t.TempDir())
	runTool(t, dir, "parallel", "--halt now,fail=1 -j 2 -q",
		viewerPath(t), "render", "job.toml", "--frames", "{}", "-o", "part%02d.exr", ":::", "0-3", "4-4", "5-11")
	for frame := range 12 {
		whole := readImage(t, fmt.Sprintf("%s/whole%02d.exr", dir, frame))
		part := readImage(t, fmt.Sprintf("%s/part%02d.exr", dir, frame))
		if !bytes.Equal(whole.Pix, part.Pix) {
			t.Errorf("frame %d differs", frame)
		}
	}

	testkit.Must(t, os.Remove(dir+"/part07.exr"))
	r := renderJSON(t, dir, "render job.toml -o part%02d.exr --skip-existing")
	if fmt.Sprint(r.Outputs) != "[part07.exr]" || r.Skipped != 11 ||
		!bytes.Equal(readImage(t, dir+"/part07.exr").Pix, readImage(t, dir+"/whole07.exr").Pix) {
		t.Errorf("resuming gave other pixels, or %+v", r)
	}
}
