package pipelinefile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// RelativeSize is a size that follows another picture's. The zero value means that a node has no such size.
type RelativeSize struct {
	Of    Ref // its Name is empty for the node's first input
	Scale plan.Scale
}

func (s RelativeSize) String() string {
	fraction := fmt.Sprintf("%d/%d", s.Scale.Numerator, s.Scale.Denominator)
	switch {
	case s.Of.Name == "":
		return fraction
	case s.Scale.Numerator == s.Scale.Denominator:
		return s.Of.String()
	case s.Scale.Numerator == 1:
		return fmt.Sprintf("%v/%d", s.Of, s.Scale.Denominator)
	}
	return fmt.Sprintf("%v*%s", s.Of, strings.TrimSuffix(fraction, "/1"))
}

const maxScaleTerm = 65536

var (
	sizeInPixels = regexp.MustCompile(`^-?\d+\s*[xX×]\s*-?\d[\dxX×\s-]*$`)
	fractionOnly = regexp.MustCompile(`^(\d+)\s*(?:/\s*(\d+)|%)$`)
	scaledName   = regexp.MustCompile(`^([^*/%]*[\pL_][^*/%]*?)\s*(?:\*\s*(\d+)\s*)?(?:/\s*(\d+))?$`)
)

// ParseNodeSize reads the size of a node, which is either in pixels or relative. The other result is zero.
func ParseNodeSize(text string) (pixel.Size, RelativeSize, error) {
	text = strings.TrimSpace(text)
	if sizeInPixels.MatchString(text) {
		size, err := pixel.ParseSize(text)
		return size, RelativeSize{}, err
	}

	var relative RelativeSize
	var numerator, denominator string
	if match := fractionOnly.FindStringSubmatch(text); match != nil {
		numerator = match[1]
		denominator = cmp.Or(match[2], "100")
	} else if match := scaledName.FindStringSubmatch(text); match != nil {
		relative.Of.Name, relative.Of.Port, _ = strings.Cut(match[1], ".")
		numerator = cmp.Or(match[2], "1")
		denominator = cmp.Or(match[3], "1")
	} else {
		const advice = "write WIDTHxHEIGHT as in 1920x1080, a fraction as in 1/2, or the name of a picture"
		return pixel.Size{}, RelativeSize{}, fmt.Errorf("%q is not a size; %s", text, advice)
	}

	scale := &relative.Scale
	scale.Numerator, _ = strconv.Atoi(numerator) // A number that is too large becomes the largest integer.
	scale.Denominator, _ = strconv.Atoi(denominator)
	if min(scale.Numerator, scale.Denominator) < 1 || max(scale.Numerator, scale.Denominator) > maxScaleTerm {
		return pixel.Size{}, RelativeSize{}, fmt.Errorf("%q: the numbers of a fraction are from 1 to %d", text, maxScaleTerm)
	}
	return pixel.Size{}, relative, nil
}

// SizeText returns the node's size as a file has it, or an empty text if the node has no size of its own.
func (n *Node) SizeText() string {
	switch {
	case n.Size != pixel.Size{}:
		return n.Size.String()
	case n.Relative != RelativeSize{}:
		return n.Relative.String()
	}
	return ""
}

func (r *reader) nodeSize(v *value, n *Node) {
	n.Size = parsed(r, v, func(text string) (size pixel.Size, err error) {
		size, n.Relative, err = ParseNodeSize(text)
		return size, err
	})
	if n.Relative.Of.Name != "" {
		n.Relative.Of.Place = v.place()
	}
}
