package binding

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/graph/numberlist"
	"example.com/kernelscope/internal/lang/signature"
)

// Limit is the closed interval of values that a control may have. An infinite end is no limit.
type Limit struct{ Low, High float64 }

func (l Limit) String() string {
	switch {
	case math.IsInf(l.High, 1):
		return "at least " + formatLimit(l.Low)
	case math.IsInf(l.Low, -1):
		return "at most " + formatLimit(l.High)
	}
	return formatLimit(l.Low) + " to " + formatLimit(l.High)
}

func formatLimit(v float64) string { return strconv.FormatFloat(v, 'g', 9, 64) }

// LimitError is a value that suits a control's type but is past its @limit.
type LimitError struct {
	Control string
	Value   float64
	Limit   Limit
	Nearest []float64 // all components, each brought within the limit
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s is limited to %v, and %s is past that limit", e.Control, e.Limit, formatLimit(e.Value))
}

// CheckLimit returns a *LimitError if a component is past the control's @limit.
func (c Control) CheckLimit(values []float64) error {
	if c.Limit == nil {
		return nil
	}
	for _, v := range values {
		if c.rounded(v) < c.rounded(c.Limit.Low) || c.rounded(v) > c.rounded(c.Limit.High) {
			return &LimitError{Control: c.Name, Value: v, Limit: *c.Limit, Nearest: c.Clamp(slices.Clone(values))}
		}
	}
	return nil
}

// rounded returns the value as the kernel gets it. A saved pipeline keeps only a float's digits, and those must still
// satisfy a limit such as 1/3.
func (c Control) rounded(v float64) float64 {
	if c.Type.Base == "float" {
		return float64(float32(v))
	}
	return v
}

// bounds returns the lowest and highest value that both the type and the @limit allow.
func (c Control) bounds() (low, high float64) {
	low, high = typeRange(c.Type)
	if c.Limit == nil {
		return low, high
	}
	return max(low, c.Limit.Low), min(high, c.Limit.High)
}

// parseLimit reads LOW HIGH, where -inf or inf leaves that end open.
func parseLimit(text string, t signature.Type) (*Limit, error) {
	errForm := errors.New("write the lowest value and then the highest, as in @limit 0 16 or @limit 0 inf")
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(text), ",", " "))
	if len(words) != 2 {
		return nil, errForm
	}

	var ends [2]float64
	for i, word := range words {
		switch word {
		case "-inf":
			ends[i] = math.Inf(-1)
		case "inf", "+inf":
			ends[i] = math.Inf(1)
		default:
			values, err := numberlist.ParseNumbers(word)
			if err != nil {
				return nil, err
			}
			if len(values) != 1 {
				return nil, errForm
			}
			ends[i] = values[0]
		}
	}
	limit := Limit{Low: ends[0], High: ends[1]}
	if limit.Low > limit.High || math.IsInf(limit.Low, 0) && math.IsInf(limit.High, 0) {
		return nil, errForm
	}

	if !t.Floating() {
		limit = Limit{Low: math.Ceil(limit.Low), High: math.Floor(limit.High)}
	}
	low, high := typeRange(t)
	if max(low, limit.Low) > min(high, limit.High) {
		return nil, fmt.Errorf("no %s lies within %q", t.Base, text)
	}
	return &limit, nil
}
