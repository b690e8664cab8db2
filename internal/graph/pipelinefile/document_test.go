package pipelinefile

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// versionOne uses the keys of version 1. Every release must read files like it in full.
const versionOne = `version = 1
size = "64x48"
format = "rgba16f"
fps = "30000/1000"
frames = 1_000
linear = true
output = ["mix.dst", "photo"]

[inputs]
photo = "in/photo.png"
depth = { file = "/data/z.exr", data = true }

[[nodes]]
kernel = "gaussian"

[[nodes]]
name = "mix"
kernel = "k.cl:blend"
inputs = ["gaussian", "previous.dst", "previous:depth"]
seed = "photo"
reset = 9
repeat = 3
size = [8, 6]
format = "r8"
local = "4x2"
global = [8, 6]
groups = 2
define = { FAST = true, N = 0x10 }
include = "/"
draw = "lines"
init = "start"
bind.t = "time"

[nodes.set]
weights = [[1, 2], [3.5, 1_0.0]]
on = true

[[nodes.keys.gain]]
frame = 4
value = [1, 2]
ease = "Smooth"
`

func TestVersionOne(t *testing.T) {
	want := &Document{
		Size: pixel.Size{W: 64, H: 48}, Format: pixel.RGBA16F, FPS: 30, Frames: 1000, Transfer: plan.LinearTransfer,
		Outputs: []Ref{{Name: "mix", Port: "dst"}, {Name: "photo"}},
		Inputs:  []Input{{Name: "photo", File: "job/in/photo.png"}, {Name: "depth", File: "/data/z.exr", Data: true}},
		Nodes: []Node{{Name: "gaussian", Kernel: Entry{Text: "gaussian"}, Folder: "job"}, {
			Name: "mix", Kernel: Entry{Text: "job/k.cl:blend"}, Folder: "job", Build: source.Options{Defines: []string{"FAST=1", "N=16"}, Includes: []string{"/"}},
			Inputs: []Ref{{Name: "gaussian"}, {Port: "dst", Previous: true}, {Name: "depth", Previous: true}}, Seed: &Ref{Name: "photo"},
			Reset: 9, Repeat: RepeatCount{Number: 3}, Size: pixel.Size{W: 8, H: 6}, Format: pixel.Format{Channels: 1},
			Shape: plan.Shape{Local: plan.Extent{4, 2}, Global: plan.Extent{8, 6}, Groups: plan.Extent{2}},
			Tags:  []Entry{{Name: "draw", Text: "lines"}, {Name: "init", Text: "start"}}, Bind: []Entry{{Name: "t", Text: "time"}},
			Set:  []Entry{{Name: "weights", Text: "1,2,3.5,10.0"}, {Name: "on", Text: "true"}},
			Keys: []Track{{Name: "gain", Keys: []Key{{4, Entry{Text: "1,2"}, keyframe.Smooth}}}},
		}},
	}
	places := cmp.FilterPath(func(p cmp.Path) bool { return strings.HasPrefix(p.Last().String(), ".Place") }, cmp.Ignore())
	for _, text := range []string{versionOne, "\ufeff" + strings.ReplaceAll(versionOne, "\n", "\r\n\r\n"), strings.Replace(versionOne, "version", "Version", 1)} {
		got, err := Parse("job/p.toml", []byte(text))
		testkit.Must(t, err)
		if diff := cmp.Diff(want, got, places, cmpopts.IgnoreUnexported(Node{})); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAKernelFileIsNotTakenForABuiltIn(t *testing.T) {
	d, err := Parse("p.toml", []byte("version = 1\n[[nodes]]\nkernel = './invert'"))
	testkit.Must(t, err)
	if d.Nodes[0].Kernel.Text != "./invert" {
		t.Error(d.Nodes[0].Kernel.Text)
	}
}

func TestMistakesNameFileLineAndKey(t *testing.T) {
	var manyKeys strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&manyKeys, "k%d = 1\n", i)
	}
	for _, c := range [][3]string{
		{"version = 1", "version = 2\nnovelty = 1", "p.toml:1: version: the file has version 2"},
		{"version = 1", "", "p.toml:1: version: it is missing"},
		{"version = 1", "version = '1'", "p.toml:1: version: this must be a whole number"},
		{"linear = true", "linear = yes", "p.toml:6:"},
		{"linear = true", "size = '1x1'", "p.toml:6:1: size"},
		{"linear = true", "liner = true", "p.toml:6: liner: there is no such key"},
		{`"64x48"`, `"64"`, "p.toml:2: size:"},
		{"repeat = 3", "repeat = 99999", "p.toml:22: nodes[2].repeat: this must be a whole number from 1 to 10000"},
		{`kernel = "gaussian"`, "", "p.toml:13: nodes[1]: kernel: it is missing"},
		{`["gaussian", `, "[\n\"gausian\", ", `p.toml:20: nodes[2].inputs[1]: nothing is named "gausian"`},
		{`["gaussian", `, `["mix", `, `"previous:mix"`},
		{`name = "mix"`, `name = "photo"`, `p.toml:16: nodes[2]: the name "photo" is taken`},
		{`seed = "photo"`, `seed = "previous"`, "p.toml:20: nodes[2].seed"},
		{`"Smooth"`, "'bouncy'", "p.toml:41: nodes[2].keys.gain[1].ease"},
		{`"Smooth"`, "'step'\n[[nodes.keys.gain]]\nframe = 4\nvalue = 1", "p.toml:42: nodes[2].keys.gain[2]: frame 4 follows frame 4"},
		{`"64x48"`, "“64x48”", "“ is a typographic quote"},
		{"linear = true", "linear =\u00a0true", "U+00A0 is a no-break"},
		{"on = true", "on = 0,5", "the decimal mark is a point"},
		{"in/photo", `in\photo`, "part a path's folders with /"},
		{"in/photo", "caf\xe9", "p.toml:10: inputs.photo: it has letters in an old encoding"},
		{"[[nodes]]\nname", "[[Nodes]]\nname", "p.toml:16: Nodes: it is spelled nodes on line 13"},
		{"on = true", "on = " + strings.Repeat("[", 9000) + strings.Repeat("]", 9000), "p.toml:36: tables and lists nest deeper than the limit of 32"},
		{"on = true", strings.Repeat("a.", 9000) + "on = 1", "p.toml:36: tables and lists nest deeper than the limit of 32"},
		{"on = true", strings.Repeat("a", 256) + " = 1", "p.toml:36: a key is longer than the limit of 255 bytes"},
		{"on = true", manyKeys.String(), "p.toml:4131: nodes[2].set.k4095: its table is past the limit of 4096 keys"},
		{"[inputs]", strings.Repeat("[[nodes]]\n", 999) + "[inputs]", "p.toml:9: nodes: 1001 are past the limit of 1000"},
		{"on = true", "on = 1979-05-27", "p.toml:36: nodes[2].set.on"},
	} {
		_, err := Parse("p.toml", []byte(strings.Replace(versionOne, c[0], c[1], 1)))
		testkit.WantError(t, err, c[2])
	}
}

func TestAnyEditIsReadOrRefusedWithItsPlace(t *testing.T) {
	placed := regexp.MustCompile(`^p\.toml:\d+`)
	lines := strings.Split(versionOne, "\n")
	rapid.Check(t, func(t *rapid.T) {
		edited := append([]string{}, lines...)
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
			key, _, _ := strings.Cut(lines[at], "=")
			edited[at] = rapid.SampledFrom([]string{"", lines[rapid.IntRange(0, len(lines)-1).Draw(t, "other")], key + "= []", key + "= {}", key + "= -1", key + "= [{}]", key + "= ''", key + ".a = [[]]"}).Draw(t, "edit")
		}
		if d, err := Parse("p.toml", []byte(strings.Join(edited, "\n"))); err == nil && len(d.Nodes) == 0 || err != nil && !placed.MatchString(err.Error()) {
			t.Fatal(d, err)
		}
	})
}
