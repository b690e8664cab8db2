package shader

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/source"
)

// isfHeader is the JSON at the top of an ISF shader. Keys match in any letter case.
type isfHeader struct {
	Description isfText
	Credit      isfText
	Inputs      []isfInput
	Passes      []isfPassOrPicture
	Imported    isfNamedList
	// PersistentBuffers is how ISF 1 says which targets persist.
	PersistentBuffers isfNamedList `json:"PERSISTENT_BUFFERS"`
}

type isfInput struct {
	Name, Type        string
	Label             isfText
	Default, Min, Max isfNumbers
	Values            isfNumbers
	Labels            []isfText
}

// isfPassOrPicture describes a pass, a persistent buffer or an imported picture.
type isfPassOrPicture struct {
	Name, Target      string
	Path              string
	Width, Height     isfText
	Persistent, Float isfNumbers
}

// isfText is a string, or any other value as its JSON spells it.
type isfText string

func (t *isfText) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(t))
	}
	if string(data) != "null" {
		*t = isfText(data)
	}
	return nil
}

// isfNumbers is a number, a bool, either of them in a string, or an array of those.
type isfNumbers []float64

func (n *isfNumbers) UnmarshalJSON(data []byte) error {
	for _, field := range strings.FieldsFunc(strings.ToLower(string(data)), func(r rune) bool { return r <= ' ' || strings.ContainsRune(`[],"`, r) }) {
		if field == "null" {
			continue
		}
		number, err := strconv.ParseFloat(boolsAsNumbers.Replace(field), 64)
		if err != nil {
			return fmt.Errorf("%.40s is not a number or a list of numbers", data)
		}
		*n = append(*n, number)
	}
	return nil
}

func (n isfNumbers) isTrue() bool { return len(n) > 0 && n[0] != 0 }

// isfNamedList is an object of descriptions by name, an array of descriptions that have a NAME, or an array of names. It keeps their order.
type isfNamedList []isfPassOrPicture

func (l *isfNamedList) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	opening, err := decoder.Token()
	for err == nil && decoder.More() {
		var entry isfPassOrPicture
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			entry.Name, _ = key.(string)
		}
		var value json.RawMessage
		err = decoder.Decode(&value)
		switch {
		case err != nil:
		case value[0] == '"':
			err = json.Unmarshal(value, &entry.Name)
		default:
			err = json.Unmarshal(value, &entry)
		}
		*l = append(*l, entry)
	}
	return err
}

var (
	stringOrComment       = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|//[^\n]*`)
	stringOrTrailingComma = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|,\s*[\]}]`)
	spacesInString        = strings.NewReplacer("\n", " ", "\t", " ")
)

// strictJSON blanks out what people write in a header and JSON forbids: line comments, a comma before a closing bracket, and
// line breaks and tabs in a string. Every offset stays the same.
func strictJSON(text string) string {
	text = stringOrComment.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return spacesInString.Replace(match)
		}
		return strings.Repeat(" ", len(match))
	})
	return stringOrTrailingComma.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return " " + match[1:]
	})
}

// readISFHeader decodes the header of a file that has one. An error names its line.
func readISFHeader(file source.File) (header isfHeader, err error) {
	start, _ := source.ISFHeader(file.Text)
	text, _, _ := strings.Cut(file.Text[start:], "*/")
	err = json.NewDecoder(strings.NewReader(strictJSON(text))).Decode(&header)
	if err == nil {
		return header, nil
	}

	offset := int64(0)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
		err = fmt.Errorf("%s cannot be a JSON %s", strings.ToUpper(mismatch.Field), mismatch.Value)
	}
	line := 1 + strings.Count(file.Text[:start+min(int(offset), len(text))], "\n")
	return header, fmt.Errorf("%s:%d: the ISF header is not valid: %w", file.Path, line, err)
}

// placeOfName returns the line of a header on which a name first stands in quotes.
func placeOfName(file source.File, name string) string {
	before := ""
	if at := regexp.MustCompile(`(?i:"(NAME|TARGET)")\s*:\s*"` + regexp.QuoteMeta(name) + `"|"` + regexp.QuoteMeta(name) + `"\s*:\s*\{`).FindStringIndex(file.Text); at != nil {
		before = file.Text[:at[0]]
	}
	return fmt.Sprintf("%s:%d", file.Path, 1+strings.Count(before, "\n"))
}
