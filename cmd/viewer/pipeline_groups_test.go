package main

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// roundKernel appends its round to a decimal number, so that the result lists the rounds in the order in which they ran.
const roundKernel = `float4 digit(float4 a,
    int round // @bind round
) { return 10.0f * a + (float)(round + 1); }
`

// addPipeline adds its control to its input, through two nodes.
const addPipeline = `version = 1
controls.amount = 1
[[nodes]]
name = 'first'
kernel = 'parts.cl:plus'
expressions.value = 'amount / 4'
[[nodes]]
kernel = 'parts.cl:plus'
expressions.value = '3 * first.value'
`

// swapPipeline makes (b, a + b) of (a, b).
const swapPipeline = `version = 1
inputs = { a = {}, b = {} }
output = ['b', 'sum']
[[nodes]]
kernel = 'parts.cl:sum'
`

// tomlNodeOf returns the text of a node that runs any kernel or pipeline, with further lines.
func tomlNodeOf(ref string, lines ...string) string {
	return fmt.Sprintf("[[nodes]]\nkernel = '%s'\n%s\n", ref, strings.Join(lines, "\n"))
}

func groupFolder(t *testing.T, text string) string {
	dir, _ := pipelineFolder(t, "version = 1\nsize = '12x5'\n"+text)
	testkit.Write(t, dir, "job/digit.cl", roundKernel)
	testkit.Write(t, dir, "job/add.toml", addPipeline)
	testkit.Write(t, dir, "job/swap.toml", swapPipeline)
	testkit.Write(t, dir, "job/keyed.toml", strings.Replace(addPipeline, "amount = 1", "amount = { value = 0, keys = [{frame = 0, value = 4}, {frame = 1, value = 8}] }", 1))
	return dir
}

func TestGroupsExpressionsAndSubPipelines(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
	zero := tomlNode("level", "set.value = 0")
	one := tomlNode("level", "set.value = 1")
	inGroup := "group = 'g'"
	for name, c := range map[string]struct{ text, flags, want string }{
		"a node knows its own round": {zero + tomlNodeOf("digit.cl", "repeat = 3"), "", "[123]"},
		"a group carries forward": {
			"groups.g = { repeat = 3, carry.level = 'plus' }\n" + zero + tomlNodeOf("digit.cl", inGroup) + tomlNode("plus", inGroup, "set.value = 1"), "", "[234]",
		},
		"a group carries back": {
			"groups.g = { repeat = 3, carry.level = 'digit' }\n" + tomlNode("level", inGroup, "set.value = 0") + tomlNodeOf("digit.cl", inGroup), "", "[321]",
		},
		"a bypassed node passes a carried picture on": {
			"groups.g = { repeat = 2, carry.level = 'digit' }\n" + zero + tomlNode("plus", inGroup, "bypass = true") + tomlNodeOf("digit.cl", inGroup), "", "[12]",
		},
		"each round has its own values": {
			"groups.g = { repeat = 4, carry.level = 'plus' }\n" + zero + tomlNode("plus", inGroup, "expressions.value = '10^round * rounds'"), "", "[4444]",
		},
		"each round has its own feedback": {
			"groups.g = { repeat = 2, carry.level = 'sum' }\n" + one + tomlNode("sum", inGroup, "inputs = ['level', 'previous']"), "--frames 3", "[1 3 6]",
		},
		"a count follows the size":  {zero + tomlNodeOf("digit.cl", "repeat = 'width / height'"), "", "[12]"},
		"a count follows a control": {"controls.n = 2\n" + zero + tomlNodeOf("digit.cl", "repeat = 'n'"), "--set n=4", "[1234]"},
		"a count is at least one":   {zero + tomlNodeOf("digit.cl", "repeat = '1 - width'"), "", "[1]"},
		"an expression of the time": {"fps = 4\n" + tomlNode("level", "expressions.value = 'time + 10 * frame'"), "--frames 3", "[0 10.25 20.5]"},
		"a size is rounded up":      {one + tomlNode("level", "name = 'half'", "size = '1/2'", "expressions.value = '10 * width + height'"), "", "[63]"},
		"a size follows a name":     {tomlNode("level", "name = 'a b'", "size = '7x3'") + tomlNode("plus", "size = '1x1'") + tomlNode("level", "size = 'a b*3/2'", `expressions.value = 'width + "a b".height / 4'`), "", "[11.75]"},
		"a size follows a seed": {
			tomlNode("level", "size = '7x3'", "set.value = 0") + tomlNode("plus", "inputs = ['previous']", "seed = 'level'", "expressions.value = 'width'"), "", "[7]",
		},
		"a component of a vector":     {"controls.v = [1, 2, 3, 4]\n" + tomlNode("level", "expressions.value = ['v.z + v', '0', '0', '1']"), "", "[4]"},
		"a flag outranks expressions": {tomlNode("level", "expressions.value = 'time'"), "--set value=7", "[7]"},
		"a published name outranks a node's": {
			"controls.value = 1\n" + tomlNode("level", "expressions.value = '2 * value'") + tomlNode("plus", "set.value = 100"), "--set value=3", "[106]",
		},
		"a follower of keyframes moves": {
			"controls.k = { value = 0, keys = [{frame = 0, value = 1}, {frame = 2, value = 3}] }\n" + tomlNode("level", "expressions.value = '2 * k'"), "--frames 3", "[2 4 6]",
		},
		"two uses of a sub-pipeline":   {one + tomlNodeOf("add.toml", "set.amount = 20") + tomlNodeOf("add.toml", "name = 'again'"), "--set again.amount=300", "[321]"},
		"a sub-pipeline's keyframes":   {one + tomlNodeOf("keyed.toml"), "--frames 2", "[5 9]"},
		"a sub-pipeline after -k":      {one, "-k job/add.toml --set amount=4", "[5]"},
		"every output feeds the input": {"output = 'swap.sum'\n" + one + tomlNodeOf("swap.toml", "inputs = ['level', 'level']", "repeat = 5"), "", "[13]"},
		"a sub-pipeline in a group": {
			"groups.g = { repeat = 3, carry.level = 'add' }\n" + zero + tomlNodeOf("add.toml", inGroup, "expressions.amount = '4 * 10^round'"), "", "[444]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := groupFolder(t, c.text)
			var reds []float32
			for _, output := range renderJSON(t, dir, "render job/p.toml -o f%d.pfm "+c.flags).Outputs {
				reds = append(reds, readImage(t, dir+"/"+output).At(0, 0)[0])
			}
			if fmt.Sprint(reds) != c.want {
				t.Errorf("got %v, want %s", reds, c.want)
			}
		})
	}
}

func TestMistakesInGroupsAndExpressions(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
	level := tomlNode("level")
	aroundAGroup := "groups.g = { repeat = 2, carry.level = 'digit' }\n" + level + tomlNode("plus", "group = 'g'") + tomlNodeOf("invert") + tomlNodeOf("digit.cl", "group = 'g'")
	for text, message := range map[string]string{
		tomlNodeOf("p.toml"):     "p.toml:4: nodes[1].kernel: a pipeline cannot contain itself: job/p.toml contains job/p.toml",
		tomlNodeOf("outer.toml"): "cannot contain itself: job/p.toml contains job/outer.toml contains job/p.toml",
		tomlNode("level", "expressions.value = 'plus.value'") + tomlNode("plus", "expressions.value = '1 + level.value'"): "p.toml:5: nodes[1].expressions.value: " +
			`"plus.value": the expressions form a loop: level.value follows plus.value follows level.value`,
		tomlNode("level", "expressions.value = 'value'"):                      "level.value follows level.value",
		tomlNode("level", "expressions.value = 'gain'"):                       `nothing is named "gain"`,
		tomlNode("level", "expressions.gain = '1'"):                           `there is no control "gain"`,
		tomlNode("level", "expressions.value = '1, 2'"):                       "it gives 2 numbers, and the control has 4",
		tomlNode("level", "expressions.value = '1 / (frame - 1)'"):            "it gives +Inf in frame 1",
		tomlNode("level", "expressions.value = '1'", "set.value = 2"):         "under set or keys too",
		level + tomlNode("plus", "repeat = 3", "expressions.value = 'round'"): "put the node into a group that repeats",
		level + tomlNode("plus", "repeat = 'frame'"):                          "a count cannot change from frame to frame",
		level + tomlNode("plus", "repeat = 'width * 1000'"):                   "it gives 12000, and a count is at most 10000",
		level + tomlNode("plus", "size = '60000/1'"):                          "is past the limit",
		level + tomlNodeOf("add.toml", "size = '1/2'"):                        "p.toml:8: nodes[2].size: add is a pipeline",
		level + tomlNodeOf("add.toml", "inputs = ['level', 'level']"):         "nodes[2]: inputs: 2 are listed, and job/add.toml reads 1",
		level + tomlNodeOf("swap.toml"):                                       "swap needs picture 2 for b",
		level + tomlNodeOf("add.toml", "repeat = 9999"):                       "past the limit of 10000 nodes",
		tomlNodeOf("swap.toml", "inputs = ['previous.sum', 'previous']"):      "only leads back to itself",
		aroundAGroup: "needs its own picture, through the rounds of a group",
	} {
		dir := groupFolder(t, text)
		testkit.Write(t, dir, "job/outer.toml", "version = 1\n"+tomlNodeOf("p.toml"))
		launch(t, dir, "render job/p.toml --frames 2 -o f%d.pfm").exits(t, 1).said(t, message)
	}
}

func TestANodeInsideASubPipelineCanBeProbed(t *testing.T) {
	dir := groupFolder(t, tomlNode("level", "set.value = 0")+tomlNodeOf("inner.toml", "repeat = 3"))
	testkit.Write(t, dir, "job/inner.toml", "version = 1\n"+tomlNodeOf("digit.cl"))
	r := renderJSON(t, dir, "render job/p.toml --node inner/digit --probe digit.cl:3=a.x -o a.exr")
	if got := readImage(t, dir+"/a.exr").At(0, 0)[0]; got != 12 || r.Runs["inner/digit"] != 1 {
		t.Errorf("the last round reads %v, and the runs are %v", got, r.Runs)
	}
}

func TestAFixedSizeThatRepeatsTheEdgeIsWarnedOf(t *testing.T) {
	dir := groupFolder(t, tomlNode("level")+tomlNodeOf("invert", "size = '20x5'"))
	launch(t, dir, "render job/p.toml -o f.pfm").exits(t, 0).said(t, "invert has the size 20x5, and its input is 12x5")
}

func TestRoundsThatAreLostAreWarnedOf(t *testing.T) {
	nodes := tomlNode("level") + tomlNodeOf("invert") + tomlNodeOf("digit.cl", "group = 'g'")
	for group, warning := range map[string]string{
		"groups.g.repeat = 3\n":                              "p.toml:3: groups.g: it carries no picture from round to round",
		"groups.g = { repeat = 3, carry.level = 'digit' }\n": "no node of the group reads level, so digit is not carried",
	} {
		launch(t, groupFolder(t, group+nodes), "render job/p.toml -o f.pfm").exits(t, 0).said(t, warning)
	}
}

func TestASubPipelineDropsNothingSilently(t *testing.T) {
	dir := groupFolder(t, tomlNode("level"))
	testkit.Write(t, dir, "raw.toml", "version = 1\nunclamped = true\ninputs.a = { data = true, layer = 'depth' }\n"+tomlNodeOf("invert"))
	launch(t, dir, "render job/p.toml -o a.png").exits(t, 0)
	launch(t, dir, "render -i a.png -k raw.toml -o b.png").exits(t, 0).said(t, "its unclamped is ignored", "its data = true is ignored", "its layer depth is ignored")
	launch(t, dir, "render -i a.png -i b.png -k raw.toml -o c.png").exits(t, exitFailed).said(t, "no kernel or pipeline reads b.png")
}

func TestAControlThatFollowsAnExpressionIsNoGuess(t *testing.T) {
	dir := groupFolder(t, tomlNodeOf("flat.cl", "expressions.k = 'width'"))
	testkit.Write(t, dir, "job/flat.cl", "float4 flat(float2 uv, float k) { return (float4)(0, 0, 0, k); }")
	p := launch(t, dir, "render job/p.toml -o f.png").exits(t, 0)
	p.said(t, "black")
	if strings.Contains(p.stderr.String(), "guess") {
		t.Error(p.stderr.String())
	}
}
