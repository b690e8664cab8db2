package ui

import (
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/source"
)

func editorWith(paths ...string) *editor.Editor {
	sources := editor.New(nil, nil, nil)
	for _, path := range paths {
		sources.Open(source.File{Path: path})
	}
	return sources
}

func describeMarks(marks []mark) (list []string) {
	for _, k := range marks {
		list = append(list, fmt.Sprintf("%s %d %d %s", k.buffer.Path, k.Line, k.Column, k.Text))
	}
	return list
}

// race has a comment in its source line that looks like a place.
var race = playback.Finding{Finding: kernelcheck.Finding{
	Kind: instrument.Race, Kernel: "k", Message: "reads a[1] while another writes it at my lib.h:1", Cure: "add a barrier",
	Place: "my lib.h:12", Column: 5, Source: "x = a[1]; // as in my.cl:99", OtherPlace: "my lib.h:1",
	Calls: []kernelcheck.Call{{Caller: "k", Place: "my.cl:7", Column: 3}},
}}

func TestFindingMarksItsPlaces(t *testing.T) {
	m := findingMessage(editorWith("my.cl", "my lib.h"), race)
	want := []string{
		"my lib.h 12 5 k reads a[1] while another writes it at my lib.h:1",
		"my lib.h 1 0 the other access of the race at my lib.h:12",
		"my.cl 7 3 the call that leads to my lib.h:12",
	}
	if diff := cmp.Diff(want, describeMarks(m.marks)); diff != "" {
		t.Error(diff)
	}

	var links []string
	for _, row := range m.rows(200) {
		for _, run := range row {
			if run.link != nil {
				links = append(links, run.text)
			}
		}
	}
	if diff := cmp.Diff([]string{"my lib.h:12:5", "my lib.h:1", "my.cl:7:3"}, links); diff != "" {
		t.Error(diff)
	}
}

func TestQuotedSourceIsNeitherAPlaceNorWrapped(t *testing.T) {
	m := textMessage(editorWith("my.cl").Buffers(), "frame 0: my.cl:3:5: error: k writes a[4]"+race.Quote(), errorColor)
	if diff := cmp.Diff([]string{"my.cl 3 5 k writes a[4]"}, describeMarks(m.marks)); diff != "" {
		t.Error(diff)
	}
	rows := m.rows(12)
	if got := "\n" + rows[len(rows)-2][0].text + "\n" + rows[len(rows)-1][0].text; got != race.Quote() {
		t.Errorf("the quote has become %s", got)
	}
}

func TestWrappingKeepsEveryLetterWithinTheRow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{" ", " ", "a", "é", "word", "(", "my.cl:3", "my.cl:30", strings.Repeat("long", 9)}
	for range 500 {
		m := message{marks: []mark{{label: "my.cl:3"}}}
		for range random.IntN(30) {
			m.text += pieces[random.IntN(len(pieces))]
		}
		columns := 8 + random.IntN(40)

		var joined string
		for i, row := range m.rows(columns) {
			var text string
			for _, run := range row {
				text += run.text
			}
			if utf8.RuneCountInString(text) > columns {
				t.Fatalf("%q is longer than %d", text, columns)
			}
			if i > 0 {
				text = text[len(hangingIndent):]
			}
			joined += text
		}
		if joined != m.text {
			t.Fatalf("%q has become %q", m.text, joined)
		}
	}
}

func TestFoundNothingIsSaidOnlyAfterAWholeCheck(t *testing.T) {
	skipped := []playback.Finding{{Finding: kernelcheck.Finding{Severity: kernelcheck.NotChecked}}}
	for name, c := range map[string]struct {
		status app.Status
		want   bool
	}{
		"clean":       {app.Status{Checking: true, Checked: true}, true},
		"off":         {app.Status{}, false},
		"not yet run": {app.Status{Checking: true}, false},
		"building":    {app.Status{Checking: true, Checked: true, Building: true}, false},
		"incomplete":  {app.Status{Checking: true, Checked: true, Findings: skipped}, false},
		"a mistake":   {app.Status{Checking: true, Checked: true, Findings: []playback.Finding{race}}, false},
	} {
		if text, _ := verdict(&c.status); strings.Contains(text, "found no") != c.want {
			t.Errorf("%s: it says %q", name, text)
		}
	}
}

func TestFirstPixel(t *testing.T) {
	marks := kernelcheck.NewMarks(pixel.Size{W: 10, H: 5})
	marks.Set(13)
	marks.Set(27)
	for name, c := range map[string]struct {
		finding kernelcheck.Finding
		want    image.Point
	}{
		"its work-item":         {kernelcheck.Finding{WorkItem: []int{7, 2}}, image.Pt(14, 4)},
		"a 1D work-item":        {kernelcheck.Finding{WorkItem: []int{27, 0}}, image.Pt(14, 4)},
		"its pixel":             {kernelcheck.Finding{Pixel: true, X: 7, Y: 2}, image.Pt(14, 4)},
		"a pixel out of bounds": {kernelcheck.Finding{Pixel: true, X: 7, Y: -1}, image.Pt(6, 2)},
	} {
		c.finding.Marks = marks
		if got, _ := firstPixel(c.finding, pixel.Size{W: 20, H: 10}); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
