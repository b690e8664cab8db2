package binding

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/graph/numberlist"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/testkit"
	"pgregory.net/rapid"
)

func listFrom(t *testing.T, kind signature.Type, name, text string) (OptionValue, error) {
	return Option{Role: List, Param: signature.Param{Name: "w", Type: kind}}.Parse("@"+testkit.Write(t, t.TempDir(), name, text), "")
}

func TestNumbersFormattedForDisplayAreNotMisread(t *testing.T) {
	float := signature.Type{Base: "float", Width: 1}
	for text, cause := range map[string]string{
		"0,5\n0,25":                 "line 1: its commas may be decimal marks",
		"+0,5\n+0,25":               "line 1: its commas may be decimal marks",
		"2\n1,5":                    "line 2: its commas may be decimal marks",
		"1,5\n1,05":                 "line 2: its commas may be decimal marks",
		"1,5\t2,5":                  "line 1: its commas may be decimal marks",
		`"1,5",2,"3,25"`:            "line 1: its commas may be decimal marks",
		`0.5,"2,000.5"`:             `"2,000.5" may be one number or several`,
		"0.5,(0.75)":                "(0.75) may be negative",
		"1\n−2":                     "line 2: \"−2\" is not a finite number; − is a typographic dash",
		"1\x00,\x002\x00,\x003\x00": "is not text",
		"1,\xb52\n":                 "line 1:",
	} {
		_, err := listFrom(t, float, "w.csv", text)
		testkit.WantError(t, err, "w.csv", cause)
	}
	for text, want := range map[string][]float64{
		"1, 0\n0, 1": {1, 0, 0, 1}, "0,1,0\n1,4,1": {0, 1, 0, 1, 4, 1}, "0, 5\n0, 25": {0, 5, 0, 25}, "0,5\n0.5": {0, 5, 0.5}, "(1,2)\n(3,4)": {1, 2, 3, 4}, "1\u00a02": {1, 2},
	} {
		if got, err := listFrom(t, float, "w.csv", text); err != nil || !bytes.Equal(got.Bytes, encodeList(float, want).Bytes) {
			t.Errorf("%q gave %v, %v", text, got.Bytes, err)
		}
	}
	for _, kind := range []signature.Type{{Base: "float", Width: 2}, {Base: "int", Width: 1}} {
		if got, err := listFrom(t, kind, "w.csv", "0,5\n0,25"); err != nil || !bytes.Equal(got.Bytes, encodeList(kind, []float64{0, 5, 0, 25}).Bytes) {
			t.Errorf("pairs of %v gave %v, %v", kind, got.Bytes, err)
		}
	}
}

func TestAListPastTheLimitIsRefusedBeforeItIsRead(t *testing.T) {
	option := Option{Param: signature.Param{Type: signature.Type{Base: "uchar", Width: 1}}}
	text := strings.Repeat("0,", numberlist.MaxNumbers+1)
	var err error
	if n := testkit.Allocated(func() { _, err = option.parseList(text) }); n > 1<<20 {
		t.Errorf("it took %d bytes", n)
	}
	testkit.WantError(t, err, "limit of 67108864 numbers", ".bin")
}

var oneFloat = signature.Type{Base: "float", Width: 1}

func TestAListThatCouldBeMisreadIsRefused(t *testing.T) {
	for _, c := range []struct{ name, text, cause string }{
		{"w.csv", "1,25\n2,75", "line 1: its commas may be decimal marks"},
		{"w.txt", "1,25", "line 1: its commas may be decimal marks"},
		{"w.csv", "weight\n1,25\n2,75", "line 2: its commas may be decimal marks"},
		{"w.csv", "sep=;\n1,25\n2.5", "line 2: its commas may be decimal marks"},
		{"w.tsv", "1\t\t3\n4\t\t6", "line 1: column 2 is empty"},
		{"w.txt", "1\t2\t3\n4\t\t6", "line 2: column 2 is empty"},
		{"w.tsv", "\t1\t2", "line 1: column 1 is empty"},
		{"w.csv", "1,2,3\n4,5,", "line 2: column 3 is empty"},
		{"w.csv", "a;b;c\n1;2;\n4;5;", "line 2: column 3 is empty"},
		{"w.csv", "1;2;\n4;5;6", "line 2: column 3 is empty in an earlier row"},
		{"w.csv", "\"\"\n1\n2", "line 1: its one cell is empty"},
		{"w.csv", "about 0.25\n1\n2", "may be a title or a number"},
		{"w.txt", "1,2,,\n4,5,,", "line 1: column 3 is empty"},
		{"w.csv", "1\n\"\"\n3", "line 2: its one cell is empty"},
		{"w.csv", ",a,b\n0,0.5,0.5", "line 2: the first column has no name"},
		{"w.csv", "#N/A\n1\n2", "line 1:"},
		{"w.csv", "NaN\n1\n2", "line 1:"},
		{"w.csv", "O.5\n1\n2", "line 1:"},
		{"w.csv", "0.5px\n1\n2", "line 1:"},
		{"w.csv", "a,1,2\n3,4,5", "line 1:"},
		{"w.txt", "taps 1 2\n3 4", "line 1:"},
		{"w.txt", "w = {1,\n2}", "line 1:"},
		{"w.csv", "1\ntotal\n2", "line 2:"},
		{"w.csv", "only\nwords", `line 1: "only" is not a finite number`},
	} {
		_, err := listFrom(t, oneFloat, c.name, c.text)
		testkit.WantError(t, err, c.name, c.cause)
	}
}

func TestAHeaderOrASeparatorMakesCommasSeparators(t *testing.T) {
	want := encodeList(oneFloat, []float64{1, 25, 2, 75}).Bytes
	for _, text := range []string{"sep=,\n1,25\n2,75", "x,y\n1,25\n2,75", "1, 25\n2, 75", "\t1, 25,\n\t2, 75,"} {
		if got, err := listFrom(t, oneFloat, "w.txt", text); err != nil || !bytes.Equal(got.Bytes, want) {
			t.Errorf("%q gave %v, %v", text, got.Bytes, err)
		}
	}
}

func TestASpreadsheetsHeadingsAreSkipped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "form") }
		separator := pick(",", ";", "\t", "|")
		columns := rapid.IntRange(1, 4).Draw(t, "columns")
		var lines []string
		if separator == "|" || rapid.Bool().Draw(t, "sep") {
			lines = append(lines, pick("sep=", "SEP=")+separator)
		}
		for range rapid.IntRange(0, 2).Draw(t, "titles") {
			title := pick("Weights", "3x3 kernel", "Exported 2024-01-31", "Größe", "", "# note")
			if columns > 1 {
				title = pick(title, "Table 1", `"Gaussian 5 x 5"`, "sigma = 2")
			}
			lines = append(lines, title+strings.Repeat(separator, columns-1))
		}
		if rapid.Bool().Draw(t, "header") {
			lines = append(lines, strings.Join([]string{"w0", `"w 1"`, "x (px)", "y"}[:columns], separator))
		}

		var want []float64
		rowEnd := pick("", separator)
		for range rapid.IntRange(1, 3).Draw(t, "rows") {
			var cells []string
			for range columns {
				want = append(want, float64(rapid.IntRange(-99, 99).Draw(t, "quarters"))/4)
				cells = append(cells, fmt.Sprintf("%.2f", want[len(want)-1]))
			}
			lines = append(lines, strings.Join(cells, separator)+rowEnd)
		}

		text := strings.Join(lines, "\n") + "\n"
		got, err := Option{Param: signature.Param{Type: oneFloat}}.parseListFile(text, ".csv")
		if err != nil || !slices.Equal(got.Bytes, encodeList(oneFloat, want).Bytes) {
			t.Fatalf("%q gave %d numbers, %v", text, got.Count, err)
		}
	})
}
