package pipelinefile

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestWhatIsWrittenReadsBack(t *testing.T) {
	word := rapid.StringMatching(`a[b "'\\#\[\]%\té\x01]{0,5}z`)
	rapid.Check(t, func(t *rapid.T) {
		input := "i" + word.Draw(t, "input")
		node := word.Draw(t, "node")
		file := "/top/" + word.Draw(t, "file")
		values := rapid.SliceOfN(rapid.Float64Range(-1e30, 1e30), 3, 3).Draw(t, "values")
		values[2] = max(values[2], 1e-30)
		d := Document{Camera: values, Inputs: []Input{{Name: input, File: file + ".png", Data: true}}, Outputs: []Ref{{Name: node}}, Nodes: []Node{{
			Name: node, Kernel: Entry{Text: file + ".cl"}, Inputs: []Ref{{Name: input}, {Name: node, Previous: true}}, Bypass: true,
			Set: []Entry{{Name: "v", Text: FormatNumbers(values)}},
		}}}
		got, err := Parse("/top/sub/p.toml", []byte(d.Text("/top/sub")))
		if err != nil {
			t.Fatal(err)
		}
		if again := got.Text("/top/sub"); again != d.Text("/top/sub") || !slices.Equal(got.Camera, values) ||
			!slices.Equal(finiteNumbers(got.Nodes[0].Set[0].Text), values) || got.Nodes[0].Inputs[0].Name != input {
			t.Fatalf("it reads back as:\n%s", again)
		}
	})
}
