package diagnosis

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

// printable replaces control characters, so that text from a driver or a file cannot control the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// wrap breaks a long text into lines at spaces, and indents the continuation lines.
func wrap(text string) []string {
	const width = 104
	lines := []string{""}
	for word := range strings.FieldsSeq(text) {
		last := &lines[len(lines)-1]
		switch {
		case *last == "":
			*last = word
		case len(*last)+len(word) >= width:
			lines = append(lines, "  "+word)
		default:
			*last += " " + word
		}
	}
	return lines
}

// WriteText writes the report for a terminal. It ends with the verdict.
func (r *Report) WriteText(w io.Writer) error {
	var text bytes.Buffer
	out := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	line := func(texts ...string) {
		for i := range texts {
			texts[i] = printable(texts[i])
		}
		if cells := strings.Join(texts, "\t"); cells != "" {
			fmt.Fprintln(out, "  "+cells)
		}
	}

	for i, s := range r.sections() {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintln(out, printable(s.Title))
		line(s.Lead)
		line(s.Head...)
		for _, row := range s.Rows {
			var texts []string
			for _, c := range row {
				texts = append(texts, c.Text)
			}
			if s.Matrix {
				line(texts...)
				continue
			}
			for _, part := range wrap(texts[1]) {
				line(texts[0], part)
				texts[0] = ""
			}
		}
		for _, note := range s.Notes {
			line(note)
		}
	}

	_ = out.Flush()
	_, err := text.WriteTo(w)
	return err
}

//go:embed page.html
var page string

// WriteHTML writes the report as one self-contained page. It starts with the verdict.
func (r *Report) WriteHTML(w io.Writer) error {
	all := r.sections()
	last := len(all) - 1
	verdictFirst := slices.Concat(all[last:], all[:last])
	data := struct {
		*Report
		Sections []section
	}{r, verdictFirst}
	return template.Must(template.New("page").Parse(page)).Execute(w, data)
}
