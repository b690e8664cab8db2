package main

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/kernelscope/kernels"
)

// completeWord is what the scripts put before the words of a command line, of which the last is being typed.
const completeWord = "--complete"

//go:embed completion
var scripts embed.FS

type completionFlag string

func (completionFlag) BeforeReset(parser *kong.Kong, ctx *kong.Context, path *kong.Path) error {
	shell := ctx.FlagValue(path.Flag)
	script, err := scripts.ReadFile(fmt.Sprint("completion/viewer.", shell))
	if err != nil {
		return fmt.Errorf("--completion: %q is not one of: bash, zsh, fish", shell)
	}
	_, err = parser.Stdout.Write(script)
	if err == nil {
		parser.Exit(0)
	}
	return err
}

// offer is printed as a line that says what the shell adds, and then a line for each word, with its help after a tab.
type offer struct {
	shellAdds string // nothing, files, folders or programs
	words     []string
}

func (o offer) String() string {
	return strings.Join(append([]string{o.shellAdds}, o.words...), "\n") + "\n"
}

// choices are the values of flags whose placeholders do not spell them.
var choices = map[string][]string{
	"route":  {"auto", "share", "external", "copy"},
	"sync":   {"events", "implicit", "finish"},
	"draw":   {"points", "glow", "lines", "strip", "mesh"},
	"format": {"rgba8", "rgba16", "rgba16f", "rgba32f"},
}

func complete(root *kong.Node, words []string) offer {
	typed := words[len(words)-1]
	r, before := startReading(root, words[:len(words)-1])
	for _, word := range before {
		r.take(word)
	}
	name, value, joined := strings.Cut(typed, "=")
	switch {
	case r.program:
		return offer{shellAdds: "files"}
	case r.dashes: // no flag follows
	case joined && r.flag(name) != nil:
		return values(r.flag(name)).starting(value)
	case strings.HasPrefix(typed, "-"):
		return flagNames(r.flags).starting(typed)
	case r.awaited != nil:
		return values(r.awaited).starting(typed)
	case len(words) == 1:
		return commandNames(root).starting(typed)
	}
	return arguments(r.command).starting(typed)
}

func (o offer) starting(typed string) offer {
	o.words = slices.DeleteFunc(slices.Clone(o.words), func(word string) bool { return !strings.HasPrefix(word, typed) })
	return o
}

func commandNames(root *kong.Node) offer {
	o := offer{shellAdds: "files"}
	for _, command := range root.Children {
		o.words = append(o.words, command.Name+"\t"+command.Help)
	}
	return o
}

func flagNames(flags []*kong.Flag) offer {
	o := offer{shellAdds: "nothing"}
	for _, f := range flags {
		if !f.Hidden {
			o.words = append(o.words, "--"+f.Name+"\t"+f.Help)
		}
		if f.Short != 0 {
			o.words = append(o.words, "-"+string(f.Short)+"\t"+f.Help)
		}
	}
	return o
}

// values reads a placeholder such as N|FILE or N|NAME|cpu|gpu, in which a word without capitals stands for itself.
func values(f *kong.Flag) offer {
	if f.Name == "kernel" {
		return offer{"files", kernels.Names()}
	}
	o := offer{"nothing", choices[f.Name]}
	for word := range strings.SplitSeq(f.PlaceHolder, "|") {
		switch {
		case word == "FILE" || word == "GLOB" || strings.HasSuffix(word, ".json"):
			o.shellAdds = "files"
		case word == "DIR":
			o.shellAdds = "folders"
		case word != "" && word == strings.ToLower(word):
			o.words = append(o.words, word)
		}
	}
	return o
}

func arguments(command *kong.Node) offer {
	switch {
	case len(command.Positional) == 0:
		return offer{shellAdds: "nothing"}
	case command.Name == "watch":
		return offer{shellAdds: "programs"}
	case command.Name == "inspect":
		return offer{"files", kernels.Names()}
	}
	return offer{shellAdds: "files"}
}
