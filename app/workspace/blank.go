package workspace

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/shell"
)

var blankDescriptions = map[pixel.Appearance]string{
	pixel.Transparent: "no pixel can be seen",
	pixel.Black:       "the result is all black",
	pixel.Flat:        "the result is one flat colour",
	pixel.Faint:       "no colour of the result is above 1/255",
	pixel.NearlyFlat:  "the result is flat but for its first rows and columns",
}

// BlankExplanations says, for each way in which a result may show little or nothing, why that may be and which flag to
// try. It leaves out what is to be expected: anything if only built-ins run or if an input is blank itself, and a plain
// colour from a generator that has no guessed control.
func (w *Workspace) BlankExplanations() map[pixel.Appearance]string {
	own := slices.DeleteFunc(w.Chain(), (*Node).BuiltIn)
	if len(own) == 0 || w.HasScene() || slices.ContainsFunc(w.Inputs, Input.isBlank) {
		return nil
	}

	explanations := map[pixel.Appearance]string{}
	hasGuesses := w.adviceOnGuesses() != ""
	readsPictures := slices.ContainsFunc(own, func(n *Node) bool { return n.Kernel.Inputs() > 0 })
	for appearance, description := range blankDescriptions {
		if hasGuesses || appearance == pixel.Black || appearance == pixel.Flat && readsPictures {
			explanations[appearance] = description + "; " + w.AdviceOnArguments()
		}
	}
	if flag := w.whiteFlag(own[len(own)-1]); flag != "" {
		explanations[pixel.Faint] = blankDescriptions[pixel.Faint] + "; if its cells are 0 and 1, give " + flag
		if hasGuesses {
			explanations[pixel.Faint] += "; otherwise " + w.adviceOnGuesses()
		}
	}
	return explanations
}

// isBlank is false for a moving input, whose pixels may have been reused.
func (in Input) isBlank() bool {
	return !in.Moves && in.Picture != nil && in.Picture.Appearance(pixel.AsStored) != pixel.Varied
}

// AdviceOnArguments names the controls whose values are guesses. If there are none, it says how to look further.
func (w *Workspace) AdviceOnArguments() string {
	if advice := w.adviceOnGuesses(); advice != "" {
		return advice
	}
	return "if that is wrong, viewer inspect shows what each argument gets, and --check looks for bugs"
}

func (w *Workspace) adviceOnGuesses() string {
	var guesses []string
	var example string
	for _, n := range w.Chain() {
		for i, c := range n.Kernel.Controls {
			if !c.Guessed || n.chosen[c.Name] || n.FollowsClock(i) || n.Expression(i) != "" || n.BuiltIn() {
				continue
			}
			guesses = append(guesses, fmt.Sprintf("%s=%g", c.Name, n.Values[i][0]))
			if example == "" {
				example = w.flagFor(n, "--set", c.Name, formatValues(c, c.Alternative()))
			}
		}
	}

	switch len(guesses) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%s is only a guess, so try another value, as in %s", guesses[0], example)
	}
	return fmt.Sprintf("%s are only guesses, so try other values, as in %s", strings.Join(guesses, ", "), example)
}

// whiteFlag returns the flag that makes 1 white in a node's first output, or an empty text if that is not of integers.
func (w *Workspace) whiteFlag(n *Node) string {
	pass := n.Kernel.Passes[len(n.Kernel.Passes)-1]
	i := slices.IndexFunc(pass.Args, binding.Arg.Writes)
	if i < 0 || n.IsShader() || pass.Args[i].White > 0 || pass.Args[i].Format.Channels == 0 || pass.Args[i].Format.Floating() {
		return ""
	}
	return w.flagFor(n, "--bind", pass.Kernel.Params[i].Name, pass.Args[i].BindTextWith("white=1"))
}

// flagFor writes a flag for one node's argument, ready to paste into a shell.
func (w *Workspace) flagFor(n *Node, flag, argument, value string) string {
	if len(w.Nodes) > 1 {
		argument = fmt.Sprintf("%d.%s", slices.Index(w.Nodes, n)+1, argument)
	}
	return shell.Join([]string{flag, argument + "=" + value})
}
