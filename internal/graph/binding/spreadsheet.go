package binding

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A spreadsheet can write one number so that it reads as two, or without its sign.

var (
	errDecimalCommas = errors.New("its commas may be decimal marks; write those as points, or, if they separate numbers, put a space after each")

	commaCells  = regexp.MustCompile(`^(?:(?:[-+]?\d+(?:,\d+)?(?:[eE][-+]?\d+)?(?:[ \t;]+|$))+|[-\d,]*(?:"-?\d+,\d+"[-\d,]*)+)$`)
	leadingZero = regexp.MustCompile(`,0\d`)
	thousands   = regexp.MustCompile(`"-?\d{1,3}(,\d{3})+(\.\d+)?"`)
	bracketed   = regexp.MustCompile(`\([\d.]+\)`)
)

// checkCells refuses a file's row that has a number in a format for display.
func checkCells(row string) error {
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

// decimalCommaLine returns 0 unless every comma of the text could be a decimal mark. Then it returns the first line
// with a comma, or if there is one, the first that shows it best, as 1,05 does.
func decimalCommaLine(text string) int {
	number := 0
	first := 0
	clearest := 0
	for line := range strings.SplitSeq(text, "\n") {
		number++
		line = strings.TrimSpace(withoutComment(line))
		switch {
		case isBlank(line):
		case !commaCells.MatchString(line):
			return 0
		case clearest == 0 && leadingZero.MatchString(line):
			clearest = number
		case first == 0 && strings.Contains(line, ","):
			first = number
		}
	}
	return cmp.Or(clearest, first)
}
