package binding

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

const (
	maxListBytes = 1 << 30
	maxNumbers   = 1 << 26 // in a list that is text
)

var (
	listComment   = regexp.MustCompile(`(^\s*#[^A-Z]|#\s|#$|//).*`) // not a spreadsheet's #N/A
	emptyCell     = regexp.MustCompile(`(^|,)\s*,\s*[^,\s]`)
	commaDecimals = regexp.MustCompile(`^\s*-?\d+(,\d+)?(\s*;\s*-?\d+(,\d+)?)+[\s;]*$`)
	fileEnding    = regexp.MustCompile(`\.[A-Za-z]{2,}$`)
	listMarks     = strings.NewReplacer(";", ",", `"`, " ", "{", " ", "}", " ", "[", " ", "]", " ", "(", " ", ")", " ")
)

func namesAFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() || fileEnding.MatchString(path)
}

// parseList reads numbers in any rows. An error in text of several lines starts with the line's number.
func (o Option) parseList(text string) (Datum, error) {
	return o.parseRows(spreadsheetText{text: text})
}

func (o Option) parseRows(s spreadsheetText) (Datum, error) {
	text := s.text
	if len(text) > 2*maxNumbers && countNumbers(text) > maxNumbers {
		return Datum{}, fmt.Errorf("the list is past the limit of %d numbers; save a longer one as raw bytes, in a .bin file", maxNumbers)
	}
	t := o.Param.Type
	scalar := Control{Name: o.Param.Name, Type: signature.Type{Base: t.Base, Width: 1}}
	var all []float64
	emptyCellLine := 0 // of a single column, which is harmless after the last number
	number := 0
	suspect := 0
	rows := strings.Contains(text, "\n")
	if t.Floating() && t.Width != 2 && rows && !s.commasSeparate() {
		suspect = decimalCommaLine(text)
	}
	for line := range strings.SplitSeq(text, "\n") {
		line = withoutComment(line)
		values, err := parseRow(line)
		if emptyCellLine > 0 && len(values) > 0 {
			return Datum{}, fmt.Errorf("line %d: %w", emptyCellLine, errEmptyCell)
		}
		number++
		switch {
		case number == suspect, s.separator != "" && s.separator != "," && strings.Contains(line, ","):
			err = errDecimalCommas
		case isEmptyCell(line):
			emptyCellLine = number
		case err != nil:
		case rows:
			err = cmp.Or(checkCells(line), s.checkEmptyCells(line, len(values)), scalar.check(values))
		default:
			err = scalar.check(values)
		}
		if err != nil && rows {
			err = fmt.Errorf("line %d: %w", number, err)
		}
		if err != nil {
			return Datum{}, err
		}
		all = append(all, values...)
	}
	switch {
	case len(all) == 0:
		return Datum{}, errors.New("the list is empty")
	case len(all)%t.Width != 0:
		return Datum{}, fmt.Errorf("%s holds %s, and %d numbers are no multiple of %d", o.Param.Name, t.Element(), len(all), t.Width)
	}
	return encodeList(t, all), nil
}

// countNumbers counts the words outside comments, without making any.
func countNumbers(text string) (n int) {
	for line := range strings.Lines(text) {
		within := false
		for _, c := range []byte(withoutComment(line)) {
			inWord := c == '.' || c == '-' || c == '+' || c == '/' || source.InWord(rune(c))
			if inWord && !within {
				n++
			}
			within = inWord
		}
	}
	return n
}

func withoutComment(line string) string {
	if !strings.ContainsAny(line, "#/") {
		return line
	}
	return listComment.ReplaceAllString(line, "")
}

func parseRow(row string) ([]float64, error) {
	plain := listMarks.Replace(row)
	switch {
	case strings.Contains(row, ",") && strings.Contains(row, ";") && commaDecimals.MatchString(row):
		return nil, errDecimalCommas
	case strings.Contains(plain, ",") && emptyCell.MatchString(plain):
		return nil, errors.New("a number is missing before a comma")
	default:
		return parseNumbers(plain)
	}
}

func encodeList(t signature.Type, values []float64) Datum {
	d := Datum{Count: len(values) / t.Width}
	d.Bytes = make([]byte, d.Count*t.Bytes())
	for i := range d.Count {
		Encode(d.Bytes[i*t.Bytes():], t, values[i*t.Width:])
	}
	return d
}
