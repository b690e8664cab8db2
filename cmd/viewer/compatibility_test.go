package main

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/alecthomas/kong"

	"example.com/kernelscope/internal/image/difference"
	"example.com/kernelscope/internal/testkit"
)

func TestFlagsAreAsRecorded(t *testing.T) {
	root := newParser(new(commands)).Model.Node
	var lines []string
	for _, command := range append([]*kong.Node{root}, root.Children...) {
		lines = append(lines, command.Name)
		for i, value := range command.Positional {
			lines = append(lines, fmt.Sprintf("%s argument %d%s", command.Name, i+1, describeValue(value)))
		}
		for _, flag := range command.Flags {
			lines = append(lines, fmt.Sprintf("%s --%s%s", command.Name, flag.Name, describeValue(flag.Value)))
			if flag.Short != 0 {
				lines = append(lines, fmt.Sprintf("%s -%c is --%s", command.Name, flag.Short, flag.Name))
			}
		}
	}
	testkit.CheckAPIRecord(t, "flags.txt", lines)
}

// The pictures beside the pipeline file were drawn by the first release. Each driver smooths lines in its own way, so
// the scene has a wider tolerance.
func TestPipelineOfVersion1DrawsWhatItDid(t *testing.T) {
	dir := t.TempDir()
	kept := filepath.Join(testkit.Root(t), "api", "version1")
	launch(t, dir, "render --frames 7-7 -o picture.png -o scene.png", filepath.Join(kept, "pipeline.toml")).exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/picture.png"), 1.01/255, readImage(t, kept+"/picture.png").At))
	gap, err := difference.Measure(readImage(t, dir+"/scene.png"), readImage(t, kept+"/scene.png"))
	testkit.Must(t, err)
	if gap.RMSE() > 0.03 {
		t.Errorf("the scene is off by %+v", gap)
	}
}

// describeValue says how a flag or argument is given: with a value or not, repeatable, required, and its default.
func describeValue(v *kong.Value) (text string) {
	if !v.IsBool() {
		text += " VALUE"
	}
	if v.IsCumulative() {
		text += "..."
	}
	if v.Required {
		text += " required"
	}
	if v.HasDefault {
		text += " default " + v.Default
	}
	return text
}
