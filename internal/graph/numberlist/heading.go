package numberlist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A list's file may be a spreadsheet's export: a sep= line, titles and a header, and then the rows of numbers.

var (
	separatorLine  = regexp.MustCompile(`(?i)^\s*"?sep=(.)"?[\s,;]*$`)                             // sep=;
	hasWords       = regexp.MustCompile(`^[^\d+\-.−]*\pL|\s\pL{3}`)                                // w0 or 3x3 kernel, but not 0.5px
	missingValue   = regexp.MustCompile(`(?i)^(#.*|n/?a|nan|null|none|inf(inity)?|err:\d+)(\s|$)`) // #N/A
	labelledValue  = regexp.MustCompile(`[:=]\s*[\[{(]\s*[-+.]*\d|:\s+[-+.]*\d[\d.]*$`)            // w = {1 or gain: 2
	misspeltNumber = regexp.MustCompile(`^\pL\.\d+$`)                                              // O.5, with the letter O
	endsInYear     = regexp.MustCompile(`\s(19|20)\d\d\s*$`)                                       // Weights 2024
	pairOfNames    = regexp.MustCompile(`^[^,;\t]+,[^\s,;][^,;\t]*$`)                              // x,y
)

// table is a list's text, together with what is known about its rows.
type table struct {
	text          string // the headings have been replaced by blank lines, which keeps the line numbers
	separator     string // from a sep= line
	headerIsPair  bool   // the header names two columns, with a comma between them
	isSpreadsheet bool   // the text is certainly a spreadsheet's export, and not a C array

	// columns is the number of names in the header, or else of numbers in the first row that has no empty cell.
	columns int
	// beforeTrailingSeparator is the count of numbers in the last row that ended in a separator.
	beforeTrailingSeparator int
}

// readHeadings reads past the lines before the first row of numbers.
func readHeadings(text, extension string) (table, error) {
	t := table{isSpreadsheet: extension == ".csv" || extension == ".tsv"}
	rest := text
	skipped := 0
	header := ""
	for line := range strings.Lines(text) {
		row := strings.TrimRight(withoutComment(line), "\r\n")
		if m := separatorLine.FindStringSubmatch(row); m != nil && t.separator == "" {
			t.separator = m[1]
			t.isSpreadsheet = true
		} else if isHeading(t.withUsualSeparators(row)) {
			header = t.withUsualSeparators(row)
		} else if !isBlank(t.withUsualSeparators(row)) || isEmptyCell(row) {
			break
		}
		rest = rest[len(line):]
		skipped++
	}

	if rest == "" && header != "" {
		t.text = text // There are only words, and parseRows will name the first.
		return t, nil
	}
	if strings.ContainsAny(t.separator, "0123456789.+-") {
		return t, fmt.Errorf("sep=%s cannot separate numbers", t.separator)
	}
	t.text = strings.Repeat("\n", skipped) + t.withUsualSeparators(rest)
	if header == "" {
		return t, nil
	}
	firstRow, _, _ := strings.Cut(t.text[skipped:], "\n")
	err := t.readHeader(header, firstRow, skipped+1)
	return t, err
}

// readHeader notes what the last heading says about the columns. It refuses a header that casts doubt on the first
// row of numbers, which is on the given line.
func (t *table) readHeader(header, firstRow string, line int) error {
	names := splitCells(toCommas.Replace(header), ',')
	firstCell := splitCells(toCommas.Replace(firstRow), ',')[0]
	if isBlank(names[0]) && !isBlank(firstCell) && !strings.HasPrefix(header, "\t") {
		return fmt.Errorf("line %d: the first column has no name in the header, and may number the rows; delete it, or name it", line)
	}

	words := strings.Fields(header)
	endsInNumber := len(words) > 1 && isNumbers(words[len(words)-1]) && !endsInYear.MatchString(header)
	if endsInNumber && isOneNumber(firstRow) {
		return fmt.Errorf("%.40q, above the first number, may be a title or a number with a remark; delete its words, or make it a # comment", header)
	}

	t.headerIsPair = pairOfNames.MatchString(strings.TrimSpace(header))
	names = slices.DeleteFunc(names, isBlank)
	if t.isSpreadsheet && len(names) > 1 {
		t.columns = len(names)
	}
	return nil
}

// withUsualSeparators turns a separator that only a sep= line can give, such as |, into a semicolon.
func (t *table) withUsualSeparators(text string) string {
	if t.separator == "" || strings.ContainsAny(t.separator, ",;\t ") {
		return text
	}
	return strings.ReplaceAll(text, t.separator, ";")
}

// commasSeparate reports whether the file says that its commas separate numbers and are not decimal marks.
func (t *table) commasSeparate() bool {
	return t.separator == "," || t.separator == "" && t.headerIsPair
}

// isHeading reports whether a row has only words between its separators. It looks inside quoted cells too, so that
// no row with a number in it is skipped.
func isHeading(row string) bool {
	return !isBlank(row) && !slices.ContainsFunc(strings.Split(toCommas.Replace(row), ","), looksLikeData)
}

// looksLikeData reports whether a cell is a number, a misspelt number, numbers with a label, or a mark for a missing
// number.
func looksLikeData(cell string) bool {
	cell = strings.Trim(cell, "\" \u00a0")
	if cell == "" {
		return false
	}
	if isNumbers(cell) || !hasWords.MatchString(cell) || missingValue.MatchString(cell) || labelledValue.MatchString(cell) || misspeltNumber.MatchString(cell) {
		return true
	}

	// A title may end in one number, as "Table 1" does, but "taps 1 2" is data.
	words := strings.Fields(cell)
	n := len(words)
	return n > 1 && isNumbers(words[n-1]) && (isNumbers(words[n-2]) || strings.ContainsAny(words[0], ".0123456789"))
}

func isOneNumber(row string) bool {
	values, _ := parseRow(withoutComment(row))
	return len(values) == 1
}
