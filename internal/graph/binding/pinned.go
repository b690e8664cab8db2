package binding

import (
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
)

// Pinned returns the kernels of a file with annotations that state all that Bind would guess: each parameter's role, a
// buffer's channels, and each control's default, range and widget. So the parameters bind in the same way in another
// text of the kernels, whose body would lead to other guesses.
//
// No annotation can say that a control follows the size of a list, or what a struct's fields get. Those stay guesses.
func Pinned(kernels []signature.Kernel) ([]signature.Kernel, error) {
	pinned := slices.Clone(kernels)
	for _, entry := range Entries(kernels) {
		node, err := Bind(kernels[0].Place, kernels, entry)
		if err != nil {
			return nil, err
		}
		for _, pass := range node.AllPasses() {
			at := slices.IndexFunc(kernels, func(k signature.Kernel) bool { return k.Name == pass.Kernel.Name })
			params := slices.Clone(kernels[at].Params)
			for i := range params {
				if pass.Args[i].inferred.rule != noBorder {
					return nil, bindError(params[i], "its border is a guess that no annotation can state; give it one with \"@bind input,border=N\"")
				}
				params[i].Notes = node.pinnedNotes(pass, i)
			}
			pinned[at].Params = params
		}
	}
	return pinned, nil
}

// pinnedNotes returns the notes of a pass's parameter, with a tag for each guess.
func (n *Node) pinnedNotes(p Pass, i int) signature.Notes {
	param := p.Kernel.Params[i]
	arg := p.Args[i]
	notes := param.Notes
	if arg.Role == Fields || arg.Role == Setting && n.Controls[arg.Index].ListSize != nil {
		return notes
	}
	pin := func(name, text string) {
		if !notes.Has(name) {
			notes.Tags = append(slices.Clip(notes.Tags), signature.Tag{Name: name, Text: text, Place: param.Place})
		}
	}

	pin("bind", n.BindText(arg))
	if channels := guessedChannels(param, arg); channels > 0 {
		pin("channels", strconv.Itoa(channels))
	}
	if arg.Role != Setting {
		return notes
	}

	c := n.Controls[arg.Index]
	pin("default", joinNumbers(c.Default, ","))
	if c.Min < c.Max {
		pin("range", joinNumbers([]float64{c.Min, c.Max}, " "))
	}
	if c.Color && !notes.Has("colour") {
		pin("color", "")
	}
	if c.Point == Fractions {
		pin("point", "")
	} else if c.Type.Width == 2 && hasWord(c.Name, centreWords...) { // With a @default, its name could make it a point.
		pin("point", noPointText)
	}
	return notes
}

// guessedChannels returns the channels of a pointer to scalars if they come from the kernel's indexing, and otherwise 0.
func guessedChannels(param signature.Param, arg Arg) int {
	t := param.Type
	packsFourBytes := arg.Role.Picture() && arg.Format.Bytes() < arg.Format.Channels*t.Bytes()
	if !arg.Role.Picture() && !arg.Role.Geometry() || !t.Pointer || !t.Numeric() || t.Width > 1 || arg.channels > 0 || packsFourBytes {
		return 0
	}
	return max(param.Factor, 1)
}

func joinNumbers(values []float64, separator string) string {
	var texts []string
	for _, v := range values {
		texts = append(texts, strconv.FormatFloat(v, 'g', -1, 64))
	}
	return strings.Join(texts, separator)
}
