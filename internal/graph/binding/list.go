package binding

import (
	"fmt"
	"os"
	"regexp"

	"example.com/kernelscope/internal/graph/numberlist"
	"example.com/kernelscope/internal/lang/signature"
)

const maxListBytes = 1 << 30

var fileExtension = regexp.MustCompile(`\.[A-Za-z]{2,}$`)

// namesAFile reports whether a path is a file or looks like a file's name.
func namesAFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() || fileExtension.MatchString(path)
}

// numberReader returns a reader for numbers of the list's element type.
func (o Option) numberReader() numberlist.Reader {
	t := o.Param.Type
	scalar := Control{Name: o.Param.Name, Type: signature.Type{Base: t.Base, Width: 1}}
	return numberlist.Reader{Check: scalar.checkType, CommasAreAmbiguous: t.Floating() && t.Width != 2}
}

// parseList reads a list that is written out in a flag, a pipeline file or an annotation.
func (o Option) parseList(text string) (OptionValue, error) {
	numbers, err := o.numberReader().Parse(text)
	if err != nil {
		return OptionValue{}, err
	}
	return o.fromNumbers(numbers)
}

// parseListFile reads a list from the text of a file with the given extension.
func (o Option) parseListFile(text, extension string) (OptionValue, error) {
	numbers, err := o.numberReader().ParseFile(text, extension)
	if err != nil {
		return OptionValue{}, err
	}
	return o.fromNumbers(numbers)
}

func (o Option) fromNumbers(numbers []float64) (OptionValue, error) {
	t := o.Param.Type
	if len(numbers)%t.Width != 0 {
		return OptionValue{}, fmt.Errorf("%s holds %s, and %d numbers are no multiple of %d", o.Param.Name, t.Element(), len(numbers), t.Width)
	}
	return encodeList(t, numbers), nil
}

func encodeList(t signature.Type, values []float64) OptionValue {
	d := OptionValue{Count: len(values) / t.Width}
	d.Bytes = make([]byte, d.Count*t.Bytes())
	for i := range d.Count {
		Encode(d.Bytes[i*t.Bytes():], t, values[i*t.Width:])
	}
	return d
}
