package binding

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A list's file may be a spreadsheet's export: a sep= line, a title and a header, and then rows of cells.

var (
	separatorLine  = regexp.MustCompile(`(?i)^\s*"?sep=(.)"?[\s,;]*$`)
	cellEnd        = regexp.MustCompile(`[,;\t]`)
	wordStart      = regexp.MustCompile(`^[^\d+\-.−]*\pL|\s\pL{3}`)
	missingValue   = regexp.MustCompile(`(?i)^(#.*|n/?a|nan|null|none|inf(inity)?|err:\d+)(\s|$)`)
	labelledValue  = regexp.MustCompile(`[:=]\s*[\[{(]\s*[-+.]*\d|:\s+[-+.]*\d[\d.]*$`)
	misspeltNumber = regexp.MustCompile(`^\pL\.\d+$`) // such as O.5
	endsInYear     = regexp.MustCompile(`\s(19|20)\d\d\s*$`)
	pairOfNames    = regexp.MustCompile(`^[^,;\t]+,[^\s,;][^,;\t]*$`)
)

var errEmptyCell = errors.New("its one cell is empty; give it a number, or delete the row")

// spreadsheetText is a list's text, with what its first lines say of its rows.
type spreadsheetText struct {
	text      string // its headings are blank lines
	separator string // from a sep= line
	paired    bool   // the header names two columns, with a comma between them
	cells     bool   // it is a spreadsheet's for sure, and no C array

	columns    int // that the header names, or else of the first row that ends in a number
	endedAfter int // the numbers in the last row that ends in a separator
}

// readSpreadsheet reads past the lines before the first row of numbers.
func readSpreadsheet(text, ending string) (spreadsheetText, error) {
	s := spreadsheetText{cells: ending == ".csv" || ending == ".tsv"}
	rest := text
	number := 0
	header := ""
	for line := range strings.Lines(text) {
		row := strings.TrimRight(withoutComment(line), "\r\n")
		if m := separatorLine.FindStringSubmatch(row); m != nil && s.separator == "" {
			s.separator = m[1]
			s.cells = true
		} else if isHeading(s.usualSeparators(row)) {
			header = s.usualSeparators(row)
		} else if !isBlank(s.usualSeparators(row)) || isEmptyCell(row) {
			break
		}
		rest = rest[len(line):]
		number++
	}

	if rest == "" && header != "" {
		s.text = text // parseRows names the first word that is no number
		return s, nil
	}
	if strings.ContainsAny(s.separator, "0123456789.+-") {
		return s, fmt.Errorf("sep=%s cannot separate numbers", s.separator)
	}
	s.text = strings.Repeat("\n", number) + s.usualSeparators(rest)
	s.paired = pairOfNames.MatchString(strings.TrimSpace(header))

	firstRow, _, _ := strings.Cut(s.text[number:], "\n")
	if header != "" && isBlank(cellEnd.Split(header, 2)[0]) && !isBlank(cellEnd.Split(firstRow, 2)[0]) && !strings.HasPrefix(header, "\t") {
		return s, fmt.Errorf("line %d: the first column has no name in the header, and may number the rows; delete it, or name it", number+1)
	}
	if words := strings.Fields(header); len(words) > 1 && isNumbers(words[len(words)-1]) && isOneNumber(firstRow) && !endsInYear.MatchString(header) {
		return s, fmt.Errorf("%.40q, above the first number, may be a title or a number with a remark; delete its words, or make it a # comment", header)
	}
	if names := slices.DeleteFunc(cellEnd.Split(header, -1), isBlank); s.cells && len(names) > 1 {
		s.columns = len(names)
	}
	return s, nil
}

// usualSeparators turns a separator that only a sep= line can give into a semicolon.
func (s spreadsheetText) usualSeparators(text string) string {
	if s.separator == "" || strings.ContainsAny(s.separator, ",;\t ") {
		return text
	}
	return strings.ReplaceAll(text, s.separator, ";")
}

// commasSeparate reports whether the file says that its commas are no decimal marks.
func (s spreadsheetText) commasSeparate() bool {
	return s.separator == "," || s.separator == "" && s.paired
}

func isBlank(row string) bool { return strings.Trim(row, ",;\" \t\r\u00a0") == "" }

// isHeading reports whether every cell is words. A row with a number, a misspelt number or a mark for a missing one is data.
func isHeading(row string) bool {
	if isBlank(row) {
		return false
	}
	for _, cell := range cellEnd.Split(row, -1) {
		cell = strings.Trim(cell, "\" \u00a0")
		if cell == "" {
			continue
		}
		if isNumbers(cell) || !wordStart.MatchString(cell) || missingValue.MatchString(cell) || labelledValue.MatchString(cell) {
			return false
		}
		words := strings.Fields(cell)
		if n := len(words); n > 1 && isNumbers(words[n-1]) && (isNumbers(words[n-2]) || strings.ContainsAny(words[0], ".0123456789")) {
			return false
		}
		if misspeltNumber.MatchString(cell) {
			return false
		}
	}
	return true
}

// isEmptyCell reports whether the row is an empty cell, as a spreadsheet of one column writes it.
func isEmptyCell(row string) bool { return strings.TrimSpace(row) == `""` }

func isOneNumber(row string) bool {
	values, _ := parseRow(withoutComment(row))
	return len(values) == 1
}

func isNumbers(text string) bool {
	_, err := parseNumbers(text)
	return err == nil
}

// checkEmptyCells refuses a row of numbers in which a cell is empty, since all later numbers would move up.
// One separator may end a row that has as many numbers as the others.
func (s *spreadsheetText) checkEmptyCells(row string, numbers int) error {
	if numbers == 0 || !strings.ContainsAny(row, ",;\t") {
		return nil
	}
	separator := "\t"
	if !s.cells {
		row = strings.TrimSuffix(strings.TrimSpace(row), ";") // it may be indented, and end a C array
	}
	if strings.ContainsAny(row, ",;") {
		row = strings.ReplaceAll(row, ";", ",")
		separator = ","
	}

	cells := strings.Split(row, separator)
	empty := slices.IndexFunc(cells, isBlank)
	switch {
	case empty >= 0 && (empty < len(cells)-1 || numbers < s.columns):
		return fmt.Errorf("column %d is empty; give it a number, or delete the column", empty+1)
	case s.cells && s.endedAfter > 0 && numbers > s.endedAfter:
		return fmt.Errorf("column %d is empty in an earlier row; give it a number there", s.endedAfter+1)
	case empty < 0:
		s.columns = cmp.Or(s.columns, numbers)
	default:
		s.endedAfter = numbers
	}
	return nil
}
