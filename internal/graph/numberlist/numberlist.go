// Package numberlist reads lists of numbers as people write and save them: in a flag, as a C array, or as a
// spreadsheet's export.
//
// ParseNumbers reads one row. A Reader reads a whole list, and refuses text that could be read in more than one way,
// because a misread weight would give a wrong picture and no error. The checks are in ambiguity.go, and heading.go
// reads past the titles and the header of a file.
package numberlist

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// MaxNumbers is the most numbers that a list may have.
const MaxNumbers = 1 << 26

// Reader reads lists whose numbers may be in any arrangement of rows and columns.
type Reader struct {
	// Check is called with the numbers of each row, and may refuse them.
	Check func([]float64) error
	// CommasAreAmbiguous is true if 1,25 could be meant as one number. It is false for a list of integers or pairs.
	CommasAreAmbiguous bool
}

// Parse reads a list that has nothing but numbers and comments. If the text has several lines, an error starts with
// the line's number.
func (r Reader) Parse(text string) ([]float64, error) { return r.parseRows(table{text: text}) }

// ParseFile reads the text of a file, which may start with a sep= line, titles and a header. extension is the file's,
// in lower case. An error in a row starts with the line's number.
func (r Reader) ParseFile(text, extension string) ([]float64, error) {
	t, err := readHeadings(text+"\n", extension)
	if err != nil {
		return nil, err
	}
	return r.parseRows(t)
}

func (r Reader) parseRows(t table) ([]float64, error) {
	if len(t.text) > 2*MaxNumbers && countNumbers(t.text) > MaxNumbers {
		return nil, fmt.Errorf("the list is past the limit of %d numbers; save a longer one as raw bytes, in a .bin file", MaxNumbers)
	}

	multiline := strings.Contains(t.text, "\n")
	ambiguousLine := 0
	if r.CommasAreAmbiguous && multiline && !t.commasSeparate() {
		ambiguousLine = decimalCommaLine(t.text)
	}

	var all []float64
	emptyCellLine := 0 // An empty cell in a single column is a mistake only if a number follows it.
	lineNumber := 0
	for line := range strings.SplitSeq(t.text, "\n") {
		lineNumber++
		line = withoutComment(line)
		values, err := parseRow(line)
		if emptyCellLine > 0 && len(values) > 0 {
			return nil, fmt.Errorf("line %d: %w", emptyCellLine, errEmptyCell)
		}

		switch {
		case lineNumber == ambiguousLine, t.separator != "" && t.separator != "," && strings.Contains(line, ","):
			err = errDecimalCommas
		case isEmptyCell(line):
			emptyCellLine = lineNumber
		case err != nil:
		case multiline:
			err = cmp.Or(checkDisplayFormats(line), t.checkEmptyCells(line, len(values)), r.Check(values))
		default:
			err = r.Check(values)
		}
		if err != nil && multiline {
			err = fmt.Errorf("line %d: %w", lineNumber, err)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, values...)
	}

	if len(all) == 0 {
		return nil, errors.New("the list is empty")
	}
	return all, nil
}

// countNumbers counts the words outside comments. It allocates nothing for them, so it can refuse a huge list early.
func countNumbers(text string) (n int) {
	for line := range strings.Lines(text) {
		wasInWord := false
		for _, c := range []byte(withoutComment(line)) {
			inWord := c == '.' || c == '-' || c == '+' || c == '/' || source.InWord(rune(c))
			if inWord && !wasInWord {
				n++
			}
			wasInWord = inWord
		}
	}
	return n
}

var (
	// comment matches a // or # comment, but not a spreadsheet's error value such as #N/A.
	comment = regexp.MustCompile(`(^\s*#[^A-Z]|#\s|#$|//).*`)
	// punctuation leaves commas and spaces as the only separators.
	punctuation = strings.NewReplacer(";", ",", `"`, " ", "{", " ", "}", " ", "[", " ", "]", " ", "(", " ", ")", " ")
)

func withoutComment(line string) string {
	if !strings.ContainsAny(line, "#/") {
		return line
	}
	return comment.ReplaceAllString(line, "")
}

// parseRow reads one line of a list, ignoring quotes and brackets.
func parseRow(row string) ([]float64, error) {
	plain := punctuation.Replace(row)
	switch {
	case strings.Contains(row, ",") && strings.Contains(row, ";") && semicolonsAndDecimalCommas.MatchString(row):
		return nil, errDecimalCommas
	case strings.Contains(plain, ",") && missingNumber.MatchString(plain):
		return nil, errors.New("a number is missing before a comma")
	default:
		return ParseNumbers(plain)
	}
}
