package binding

import (
	"bytes"
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/testkit"
)

func listFrom(t *testing.T, kind signature.Type, name, text string) (Datum, error) {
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
		testkit.Refused(t, err, "w.csv", cause)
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
	text := strings.Repeat("0,", maxNumbers+1)
	var err error
	if n := testkit.Allocated(func() { _, err = option.parseList(text) }); n > 1<<20 {
		t.Errorf("it took %d bytes", n)
	}
	testkit.Refused(t, err, "limit of 67108864 numbers", ".bin")
}
