package main

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/kernelscope/kernels"
)

// completeWord is the hidden first argument with which the scripts in completion/ call the viewer. It is followed by
// the words of the command line, of which the last is being typed. The viewer answers with candidates.
const completeWord = "--complete"

//go:embed completion
var completionScripts embed.FS

// completionFlag is --completion, which prints a shell's script and exits.
type completionFlag string

func (completionFlag) BeforeReset(parser *kong.Kong, ctx *kong.Context, path *kong.Path) error {
	shell := ctx.FlagValue(path.Flag)
	script, err := completionScripts.ReadFile(fmt.Sprint("completion/viewer.", shell))
	if err != nil {
		return fmt.Errorf("--completion: %q is not one of: bash, zsh, fish", shell)
	}
	_, err = parser.Stdout.Write(script)
	if err == nil {
		parser.Exit(0)
	}
	return err
}

// shellSource names the candidates that the shell finds by itself, beside the viewer's words.
type shellSource string

const (
	addNothing  shellSource = "nothing"
	addFiles    shellSource = "files"
	addFolders  shellSource = "folders"
	addPrograms shellSource = "programs"
)

// candidates are the possible completions of a word. They are printed as one line for shellAdds, and then a line for
// each word.
type candidates struct {
	shellAdds shellSource
	words     []string // each may be followed by a tab and its help text
}

func (c candidates) String() string {
	return strings.Join(append([]string{string(c.shellAdds)}, c.words...), "\n") + "\n"
}

// flagChoices lists the values of the flags whose placeholders do not list them.
var flagChoices = map[string][]string{
	"route":  {"auto", "share", "external", "copy"},
	"sync":   {"events", "implicit", "finish"},
	"draw":   {"points", "glow", "lines", "strip", "mesh"},
	"format": {"rgba8", "rgba16", "rgba16f", "rgba32f"},
}

// complete returns the candidates for the last of the words.
func complete(root *kong.Node, words []string) candidates {
	typed := words[len(words)-1]
	scanner, before := newArgScanner(root, words[:len(words)-1])
	for _, word := range before {
		scanner.advance(word)
	}

	name, value, joined := strings.Cut(typed, "=")
	switch {
	case scanner.inProgram:
		return candidates{shellAdds: addFiles}
	case scanner.afterDashes: // only arguments can follow
	case joined && scanner.findFlag(name) != nil:
		return flagValues(scanner.findFlag(name)).withPrefix(value)
	case strings.HasPrefix(typed, "-"):
		return flagNames(scanner.flags).withPrefix(typed)
	case scanner.pending != nil:
		return flagValues(scanner.pending).withPrefix(typed)
	case len(words) == 1:
		return commandNames(root).withPrefix(typed)
	}
	return positionalValues(scanner.command).withPrefix(typed)
}

// withPrefix keeps the words that start with what has been typed.
func (c candidates) withPrefix(typed string) candidates {
	c.words = slices.DeleteFunc(slices.Clone(c.words), func(word string) bool { return !strings.HasPrefix(word, typed) })
	return c
}

func commandNames(root *kong.Node) candidates {
	c := candidates{shellAdds: addFiles}
	for _, command := range root.Children {
		c.words = append(c.words, command.Name+"\t"+command.Help)
	}
	return c
}

func flagNames(flags []*kong.Flag) candidates {
	c := candidates{shellAdds: addNothing}
	for _, f := range flags {
		if !f.Hidden {
			c.words = append(c.words, "--"+f.Name+"\t"+f.Help)
		}
		if f.Short != 0 {
			c.words = append(c.words, "-"+string(f.Short)+"\t"+f.Help)
		}
	}
	return c
}

// flagValues returns the candidates for a flag's value. It derives most of them from the flag's placeholder, such as
// N|FILE or N|NAME|cpu|gpu, in which a word without capitals is a literal value.
func flagValues(f *kong.Flag) candidates {
	if f.Name == "kernel" || f.Name == "against" {
		return candidates{addFiles, kernels.Names()}
	}
	c := candidates{addNothing, flagChoices[f.Name]}
	for word := range strings.SplitSeq(f.PlaceHolder, "|") {
		switch {
		case word == "FILE" || word == "GLOB" || strings.HasSuffix(word, ".json"):
			c.shellAdds = addFiles
		case word == "DIR":
			c.shellAdds = addFolders
		case word != "" && word == strings.ToLower(word):
			c.words = append(c.words, word)
		}
	}
	return c
}

// positionalValues returns the candidates for a command's positional arguments.
func positionalValues(command *kong.Node) candidates {
	switch {
	case len(command.Positional) == 0:
		return candidates{shellAdds: addNothing}
	case command.Name == "watch":
		return candidates{shellAdds: addPrograms}
	case command.Name == "inspect":
		return candidates{addFiles, kernels.Names()}
	}
	return candidates{shellAdds: addFiles}
}
