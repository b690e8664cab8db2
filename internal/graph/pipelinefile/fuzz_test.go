package pipelinefile

import (
	"slices"
	"strings"
	"testing"
)

func FuzzPipeline(f *testing.F) {
	f.Add(versionOne)
	f.Add("version = 1\ncamera = [0, 0.5, 3]\nmouse = '1,2'\nnodes = [{ kernel = 'a', name = 'b c', bypass = true, set.w = '1/3', keys.g = [{ frame = 0, value = -0.0 }] }]")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse("/nowhere/p.toml", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "/nowhere/p.toml") {
				t.Fatal(err)
			}
			return
		}
		// Before the window saves, it names every node, gives every input a file, and makes the path of every list's file
		// absolute. Skip documents that it would not save as they are.
		if strings.Contains(text, "@") || slices.ContainsFunc(d.Nodes, func(n Node) bool { return !n.named && len(d.Nodes) > 2 || !ValidName(n.Name) }) ||
			slices.ContainsFunc(d.Inputs, func(in Input) bool { return in.File == "" }) {
			return
		}
		saved := d.Text("/nowhere")
		again, err := Parse("/nowhere/p.toml", []byte(saved))
		if err != nil && strings.Contains(err.Error(), "is taken") {
			return
		}
		if err != nil || len(again.Nodes) != len(d.Nodes) || len(again.Inputs) != len(d.Inputs) {
			t.Fatalf("%v, saved as:\n%s", err, saved)
		}
		third, err := Parse("/nowhere/p.toml", []byte(again.Text("/nowhere")))
		if err != nil || third.Text("/nowhere") != again.Text("/nowhere") {
			t.Fatalf("%v; saving does not settle after:\n%s", err, saved)
		}
	})
}
