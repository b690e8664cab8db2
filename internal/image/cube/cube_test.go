package cube

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// drawGrid draws a random table, and appends the lines that declare it.
func drawGrid(t *rapid.T, name string, dimensions int, lines *[][]string) Grid {
	low := rapid.Float32Range(-9, 0).Draw(t, "low")
	high := rapid.Float32Range(1, 9).Draw(t, "high")
	g := Grid{Size: rapid.IntRange(2, 3).Draw(t, "size"), Min: [3]float32{low, low, low}, Max: [3]float32{high, high, high}}
	count := 3
	for range dimensions {
		count *= g.Size
	}
	g.RGB = rapid.SliceOfN(rapid.Float32(), count, count).Draw(t, "values")
	*lines = append(*lines, []string{name + "_SIZE", fmt.Sprint(g.Size)}, []string{name + "_Input_Range", fmt.Sprint(low), fmt.Sprint(high)})
	return g
}

// drawFile draws random tables, and a random way of writing them as a file.
func drawFile(t *rapid.T) (text string, want Table) {
	lines := [][]string{{"TITLE", `"No. #1"`}}
	kind := rapid.IntRange(1, 3).Draw(t, "tables")
	if kind&1 != 0 {
		want.Curve = drawGrid(t, "LUT_1D", 1, &lines)
	}
	if kind&2 != 0 {
		want.Cube = drawGrid(t, "lut_3d", 3, &lines)
	}
	lines = rapid.Permutation(lines).Draw(t, "order")
	for _, values := range [][]float32{want.Curve.RGB, want.Cube.RGB} {
		for ; len(values) > 0; values = values[3:] {
			lines = append(lines, []string{fmt.Sprint(values[0]), fmt.Sprint(values[1]), fmt.Sprint(values[2])})
		}
	}

	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "spelling") }
	text = pick("", "\ufeff")
	end := pick("\n", "\r\n", "\r")
	for _, words := range lines {
		text += pick("", " \t", end, "# 1 2 3"+end) + strings.Join(words, pick(" ", "\t", "  ")) + pick("", " ", " # note") + end
	}
	return strings.TrimSuffix(text, pick("", end)), want
}

func TestEveryWayOfWritingGivesTheSameTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, want := drawFile(t)
		got, err := Parse([]byte(text))
		if err != nil || !Sniff([]byte(text)) {
			t.Fatalf("%q: %v", text, err)
		}
		if diff := cmp.Diff(want, *got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestDamageGivesALineErrorOrACompleteTable(t *testing.T) {
	named := regexp.MustCompile(`^line \d+: `)
	rapid.Check(t, func(t *rapid.T) {
		text, _ := drawFile(t)
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		junk := rapid.String().Draw(t, "junk")
		to := rapid.IntRange(from, len(text)).Draw(t, "to")
		got, err := Parse([]byte(text[:from] + junk + text[to:]))
		if err != nil {
			if !named.MatchString(err.Error()) {
				t.Fatal(err)
			}
		} else if n := got.Cube.Size; len(got.Cube.RGB) != 3*n*n*n || len(got.Curve.RGB) != 3*got.Curve.Size || n+got.Curve.Size < 2 {
			t.Fatal(got)
		}
	})
}

func TestDomainBelongsToTheFirstTable(t *testing.T) {
	const header = "DOMAIN_MIN -1 -2 -3\nDOMAIN_MAX 1 2 3\nLUT_3D_SIZE 2\n"
	low := [3]float32{-1, -2, -3}
	high := [3]float32{1, 2, 3}
	alone, err := Parse([]byte(header + strings.Repeat("0 0 0\n", 8)))
	testkit.Must(t, err)
	shaped, err := Parse([]byte(header + "LUT_1D_SIZE 2\n" + strings.Repeat("0 0 0\n", 10)))
	testkit.Must(t, err)
	if alone.Cube.Min != low || alone.Cube.Max != high || shaped.Curve.Min != low || shaped.Curve.Max != high ||
		shaped.Cube.Min != [3]float32{} || shaped.Cube.Max != [3]float32{1, 1, 1} {
		t.Error(alone, shaped)
	}
}

func TestMistakesNameFileAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                              ":1: there is no LUT_3D_SIZE",
		"0 0 0":                                         ":1: LUT_3D_SIZE or LUT_1D_SIZE must come before",
		"\r\n\r\nLUT_3D_SIZE 257":                       `:3: LUT_3D_SIZE: "257" is not a whole number from 2 to 256`,
		"\r\rLUT_1D_SIZE 1":                             `:3: LUT_1D_SIZE: "1" is not a whole number from 2 to 65536`,
		"LUT_2D_SIZE 2":                                 `:1: "LUT_2D_SIZE" is not a keyword`,
		"LUT_1D_SIZE 2\nLUT_1D_SIZE 2":                  ":2: LUT_1D_SIZE is already on line 1",
		"LUT_1D_INPUT_RANGE 1 1":                        ":1: LUT_1D_INPUT_RANGE: 1 must be below 1",
		"LUT_3D_SIZE 256\n0 0 0":                        ":2: the file ends after 1 of its 16777216 entries",
		"LUT_1D_SIZE 2\n0 0":                            ":2: want 3 numbers, found 2",
		"LUT_1D_SIZE 2\n0 nan 0":                        `:2: "nan" is not a finite number`,
		"LUT_1D_SIZE 2\n0 0,5 1e99":                     `:2: "0,5" is not a finite number; the decimal mark is a point`,
		"LUT_1D_SIZE 2\n0 −1 0":                         `:2: "−1" is not a finite number; − is a typographic dash`,
		"LUT_1D_SIZE 2\n0 0 0\nLUT_3D_SIZE 2":           ":3: LUT_3D_SIZE must come before",
		"LUT_1D_SIZE 2\n0 0 0\n0 0 0\n0 0 0\n":          ":4: there are more than the 2 entries",
		"LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n0 0 0\n0 0 0": ":2: DOMAIN_MIN [0 1 0] must be below",
	} {
		path := testkit.Write(t, t.TempDir(), "a.cube", text)
		_, err := Read(path)
		testkit.WantError(t, err, path+want)
	}
}

func TestSniff(t *testing.T) {
	licence := strings.Repeat("# All rights reserved.\n", 200)
	for head, want := range map[string]bool{
		licence[:4096]: true, licence[:23*178] + "LU": true, "": false, "# a note\n": false, "#EXTM3U\nclip.ts\n": false,
		"\x00\x00\x00\x18ftypmp42": false, "#" + strings.Repeat("\x00", 4095): false, "Titles\n": false,
	} {
		if Sniff([]byte(head)) != want {
			t.Errorf("%.30q: want %v", head, want)
		}
	}
}
