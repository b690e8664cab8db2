package binding

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/testkit"
)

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
		testkit.Refused(t, err, c.name, c.cause)
	}
}

func TestAHeaderOrASeparatorSettlesPairs(t *testing.T) {
	want := encodeList(oneFloat, []float64{1, 25, 2, 75}).Bytes
	for _, text := range []string{"sep=,\n1,25\n2,75", "x,y\n1,25\n2,75", "1, 25\n2, 75", "\t1, 25,\n\t2, 75,"} {
		if got, err := listFrom(t, oneFloat, "w.txt", text); err != nil || !bytes.Equal(got.Bytes, want) {
			t.Errorf("%q gave %v, %v", text, got.Bytes, err)
		}
	}
}

func TestASpreadsheetsFirstLinesAreReadPast(t *testing.T) {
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
		rows, err := readSpreadsheet(text, ".csv")
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		got, err := Option{Param: signature.Param{Type: oneFloat}}.parseRows(rows)
		if err != nil || !slices.Equal(got.Bytes, encodeList(oneFloat, want).Bytes) {
			t.Fatalf("%q gave %d numbers, %v", text, got.Count, err)
		}
	})
}
