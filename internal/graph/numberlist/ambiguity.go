package numberlist

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A spreadsheet can write one number so that it reads as two, or without its sign, and it can leave a cell empty.
// The checks in this file refuse such rows.

var (
	errDecimalCommas = errors.New("its commas may be decimal marks; write those as points, or, if they separate numbers, put a space after each")
	errEmptyCell     = errors.New("its one cell is empty; give it a number, or delete the row")
)

var (
	// onlyDecimalCommas matches a row in which every comma could be a decimal mark: 1,5 2,5 or "1,5",2.
	onlyDecimalCommas = regexp.MustCompile(`^(?:(?:[-+]?\d+(?:,\d+)?(?:[eE][-+]?\d+)?(?:[ \t;]+|$))+|[-\d,]*(?:"-?\d+,\d+"[-\d,]*)+)$`)

	semicolonsAndDecimalCommas = regexp.MustCompile(`^\s*-?\d+(,\d+)?(\s*;\s*-?\d+(,\d+)?)+[\s;]*$`) // 0,5;0,25
	zeroAfterComma             = regexp.MustCompile(`,0\d`)                                          // 1,05
	thousands                  = regexp.MustCompile(`"-?\d{1,3}(,\d{3})+(\.\d+)?"`)                  // "2,000.5"
	bracketed                  = regexp.MustCompile(`\([\d.]+\)`)                                    // (0.75), which is how accountants write -0.75
	missingNumber              = regexp.MustCompile(`(^|,)\s*,\s*[^,\s]`)                            // 3,,4
)

// checkDisplayFormats refuses a row with a number that a spreadsheet has formatted for display.
func checkDisplayFormats(row string) error {
	if !strings.ContainsAny(row, `"(`) {
		return nil
	}
	if cell := thousands.FindString(row); cell != "" {
		return fmt.Errorf("%s may be one number or several; write it without separators for thousands, and with a decimal point", cell)
	}
	if cell := bracketed.FindString(row); cell != "" {
		return fmt.Errorf("%s may be negative; write a minus sign, or drop the brackets", cell)
	}
	return nil
}

// decimalCommaLine returns 0 unless every comma in the text could be a decimal mark. Then it returns the number of
// the line to report: the first with a clear case such as 1,05, or else the first with a comma.
func decimalCommaLine(text string) int {
	lineNumber := 0
	first := 0
	clearest := 0
	for line := range strings.SplitSeq(text, "\n") {
		lineNumber++
		line = strings.TrimSpace(withoutComment(line))
		switch {
		case isBlank(line):
		case !onlyDecimalCommas.MatchString(line):
			return 0
		case clearest == 0 && zeroAfterComma.MatchString(line):
			clearest = lineNumber
		case first == 0 && strings.Contains(line, ","):
			first = lineNumber
		}
	}
	return cmp.Or(clearest, first)
}

// checkEmptyCells refuses a row of numbers in which a cell is empty, because all later numbers would move up.
// A row may end in one separator if it has as many numbers as the other rows.
func (t *table) checkEmptyCells(row string, numbers int) error {
	if numbers == 0 || !strings.ContainsAny(row, ",;\t") {
		return nil
	}
	if !t.isSpreadsheet {
		row = strings.TrimSuffix(strings.TrimSpace(row), ";") // The row may be indented, and may end a C array.
	}
	separator := '\t'
	if strings.ContainsAny(row, ",;") {
		row = strings.ReplaceAll(row, ";", ",")
		separator = ','
	}

	cells := splitCells(row, separator)
	empty := slices.IndexFunc(cells, isBlank)
	switch {
	case empty >= 0 && (empty < len(cells)-1 || numbers < t.columns):
		return fmt.Errorf("column %d is empty; give it a number, or delete the column", empty+1)
	case t.isSpreadsheet && t.beforeTrailingSeparator > 0 && numbers > t.beforeTrailingSeparator:
		return fmt.Errorf("column %d is empty in an earlier row; give it a number there", t.beforeTrailingSeparator+1)
	case empty < 0:
		t.columns = cmp.Or(t.columns, numbers)
	default:
		t.beforeTrailingSeparator = numbers
	}
	return nil
}
