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
	errDecimalCommas = errors.New("its commas may be decimal marks; write those as points, or part all numbers with a comma and a space")

	commaCells    = regexp.MustCompile(`^(?:(?:[-+]?\d+(?:,\d+)?(?:[eE][-+]?\d+)?(?:[ \t;]+|$))+|[-\d,]*(?:"-?\d+,\d+"[-\d,]*)+)$`)
	surelyDecimal = regexp.MustCompile(`,0\d|(^|\s)-0,|\d[ \t]+-?\d|"-?\d+,\d+"`)
	thousands     = regexp.MustCompile(`"-?\d{1,3}(,\d{3})+(\.\d+)?"`)
	bracketed     = regexp.MustCompile(`\([\d.]+\)`)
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

// decimalCommaLine finds, in a file with no decimal point, a comma that is hardly one between two whole numbers, or returns 0.
func decimalCommaLine(text string) (found int) {
	number, first, paired, lone, large := 0, 0, 0, 0, false
	for line := range strings.SplitSeq(text, "\n") {
		number, line = number+1, strings.TrimSpace(withoutComment(line))
		switch before, _, comma := strings.Cut(line, ","); {
		case line == "":
		case !commaCells.MatchString(line):
			return 0
		case !comma:
			lone++
		case found == 0 && surelyDecimal.MatchString(line):
			found = number
		default:
			first, paired, large = cmp.Or(first, number), paired+1, large || strings.TrimLeft(before, "+-") != "0"
		}
	}
	if lone > 0 || paired > 1 && !large { // a column in which some are whole, or all below 1
		return cmp.Or(first, found)
	}
	return found
}
