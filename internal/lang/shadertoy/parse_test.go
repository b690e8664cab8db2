package shadertoy

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// drawExport returns a random export, and its JSON in a random one of the forms that Shadertoy has written.
func drawExport(t *rapid.T) (want Export, text string) {
	ids := []string{`"4dXGR8"`, `"XsXGR8"`, `"4sXGR8"`, `"XdfGR8"`, `"4dfGRr"`}
	keys := [2]string{"type", "filepath"}
	flag := `"%v"`
	titles := slotTitles
	if rapid.Bool().Draw(t, "old") {
		ids = []string{"257", "258", "259", "260", "37"}
		keys = [2]string{"ctype", "src"}
		flag = "%v"
		titles = [...]string{"Buf A", "Buf B", "", "", ""}
	}
	slots := rapid.SliceOfDistinct(rapid.IntRange(0, 3), rapid.ID).Draw(t, "buffers")
	slots = append(slices.Sorted(slices.Values(slots)), imageSlot)

	var passes []string
	for _, slot := range slots {
		pass := Pass{Title: slotTitles[slot], Code: rapid.StringMatching(`[a-z"\\\n{} é]*`).Draw(t, "code")}
		var inputs []string
		for _, number := range rapid.SliceOfDistinct(rapid.IntRange(0, 3), rapid.ID).Draw(t, "channels") {
			c := Channel{Kind: rapid.SampledFrom([]ChannelKind{Buffer, Texture, Video, Keyboard, "music"}).Draw(t, "kind")}
			filter := rapid.SampledFrom([]string{"nearest", "linear", "mipmap"}).Draw(t, "filter")
			wrap := rapid.SampledFrom([]string{"clamp", "repeat"}).Draw(t, "wrap")
			vflip := rapid.Bool().Draw(t, "vflip")
			read := rapid.IntRange(0, 3).Draw(t, "buffer")
			inputs = append(inputs, fmt.Sprintf(`{"id": %s, "channel": %d, %q: %q, %q: "/media/a/x.png", "sampler": {"filter": %q, "wrap": %q, "vflip": `+flag+`}}`,
				ids[read], number, keys[0], c.Kind, keys[1], filter, wrap, vflip))

			c.Nearest = filter == "nearest"
			c.Mipmap = filter == "mipmap"
			c.Repeat = wrap == "repeat"
			switch {
			case c.Kind == Texture || c.Kind == Video:
				c.File = "x.png"
				c.UpsideDown = !vflip
			case c.Kind == Buffer && slices.Contains(slots, read):
				c.Pass = slices.Index(slots, read)
			case c.Kind == Buffer:
				c = Channel{}
			}
			pass.Channels[number] = c
		}
		kind := "buffer"
		if slot == imageSlot {
			kind = "image"
		}
		code, _ := json.Marshal(pass.Code)
		passes = append(passes, fmt.Sprintf(`{"name": %q, "type": %q, "code": %s, "inputs": [%s], "outputs": [{"id": %s}]}`,
			titles[slot], kind, code, strings.Join(inputs, ","), ids[slot]))
		want.Passes = append(want.Passes, pass)
	}

	shader := fmt.Sprintf(`{"ver": "0.1", "renderpass": [%s]}`, strings.Join(rapid.Permutation(passes).Draw(t, "order"), ",\n"))
	form := rapid.SampledFrom([]string{"%s", "[%s]", `{"Shader": %s}`, `[{"Shader": %s}]`, `{"shaders": [%s]}`}).Draw(t, "form")
	return want, fmt.Sprintf(form, shader)
}

func TestEveryFormGivesTheSamePasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, text := drawExport(t)
		got, err := Parse("toy.json", []byte(text))
		if err != nil || !reflect.DeepEqual(*got, want) || !exportStart.MatchString(text) {
			t.Fatalf("%s\ngot %+v, %v\nwant %+v", text, got, err, want)
		}
	})
}

func TestDamagedExportIsRefusedOrWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, text := drawExport(t)
		start := rapid.IntRange(0, len(text)).Draw(t, "start")
		end := min(len(text), start+rapid.IntRange(0, 12).Draw(t, "length"))
		text = text[:start] + rapid.SampledFrom([]string{"", "9", "-", "null", "..", "/", `"`, "[]"}).Draw(t, "insertion") + text[end:]

		e, err := Parse("toy.json", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "toy.json") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		for _, pass := range e.Passes {
			for _, c := range pass.Channels {
				if c.Kind == Buffer && c.Pass >= len(e.Passes)-1 || c.File != "" && filepath.Dir(filepath.Join("toys", c.File)) != "toys" {
					t.Fatalf("%s\nhas the channel %+v", text, c)
				}
			}
		}
	})
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"renderpass\": [}":                          "toy.json:2: this is not JSON",
		`{"renderpass": 3}`:                              "toy.json:1: this is not an export",
		`{"name": "other"}`:                              `it has no "renderpass"`,
		`{"Error": "Shader not found"}`:                  "Shader not found",
		`{"renderpass": [{"type": "sound"}]}`:            "no Image pass",
		`{"renderpass": [{}, {}]}`:                       "two passes for Image",
		`{"renderpass": [{"inputs": [{"channel": 4}]}]}`: `Image: an input has the channel "4"`,
	} {
		if _, err := Parse("toy.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
