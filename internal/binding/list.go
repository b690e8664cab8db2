package binding

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"example.com/kernelscope/internal/signature"
)

const (
	maxListBytes = 1 << 30
	maxNumbers   = 1 << 26 // in a list that is text
)

var (
	errTooMany       = fmt.Errorf("the list is past the limit of %d numbers; save a longer one as raw bytes, in a .bin file", maxNumbers)
	errDecimalCommas = errors.New("its commas may be decimal marks; write those as points, or part all numbers with a comma and a space")
)

var (
	listComment   = regexp.MustCompile(`(^\s*#[^A-Z]|#\s|#$|//).*`) // not a spreadsheet's #N/A
	emptyCell     = regexp.MustCompile(`(^|,)\s*,\s*[^,\s]`)
	commaDecimals = regexp.MustCompile(`^\s*-?\d+(,\d+)?(\s*;\s*-?\d+(,\d+)?)+[\s;]*$`)
	commaCells    = regexp.MustCompile(`^(?:(?:-?\d+(?:,\d+)?(?:[eE][-+]?\d+)?(?:[ \t;]+|$))+|[-\d,]*(?:"-?\d+,\d+"[-\d,]*)+)$`)
	surelyDecimal = regexp.MustCompile(`,0\d|(^|\s)-0,|\d[ \t]+-?\d|"-?\d+,\d+"`)
	fileEnding    = regexp.MustCompile(`\.[A-Za-z]{2,}$`)
	listMarks     = strings.NewReplacer(";", ",", `"`, " ", "{", " ", "}", " ", "[", " ", "]", " ", "(", " ", ")", " ")
)

func namesAFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() || fileEnding.MatchString(path)
}

// parseList reads numbers in any rows. An error in text of several lines starts with the line's number.
func (o Option) parseList(text string) (Datum, error) {
	t := o.Param.Type
	scalar := Control{Name: o.Param.Name, Type: signature.Type{Base: t.Base, Width: 1}}
	var all []float64
	number, suspect := 0, 0
	if t.Floating() && t.Width != 2 && strings.Contains(text, "\n") {
		suspect = decimalCommaLine(text)
	}
	for line := range strings.SplitSeq(text, "\n") {
		values, err := parseRow(withoutComment(line))
		switch number++; {
		case number == suspect:
			err = errDecimalCommas
		case err != nil:
		case len(all)+len(values) > maxNumbers:
			err = errTooMany
		default:
			err = scalar.check(values)
		}
		if err != nil && strings.Contains(text, "\n") {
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

func withoutComment(line string) string {
	if !strings.ContainsAny(line, "#/") {
		return line
	}
	return listComment.ReplaceAllString(line, "")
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
			first, paired, large = cmp.Or(first, number), paired+1, large || strings.TrimPrefix(before, "-") != "0"
		}
	}
	if lone > 0 || paired > 1 && !large { // a column in which some are whole, or all below 1
		return cmp.Or(first, found)
	}
	return found
}

func parseRow(row string) ([]float64, error) {
	switch plain := listMarks.Replace(row); {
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
