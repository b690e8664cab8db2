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
	if _, err = parser.Stdout.Write(script); err == nil {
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
	before, typed := words[:len(words)-1], words[len(words)-1]
	command := root.DefaultCmd
	if len(before) > 0 {
		if i := slices.IndexFunc(root.Children, func(c *kong.Node) bool { return c.Name == before[0] }); i >= 0 {
			command, before = root.Children[i], before[1:]
		}
	}
	flags := slices.Concat(command.Flags, root.Flags)
	taking := func(word string) *kong.Flag {
		for _, f := range flags {
			if !f.IsBool() && (word == "--"+f.Name || word == "-"+string(f.Short)) {
				return f
			}
		}
		return nil
	}
	var awaited *kong.Flag
	for _, word := range before {
		if command.Name == "watch" && awaited == nil && !strings.HasPrefix(word, "-") {
			return offer{shellAdds: "files"} // the watched program's own arguments
		}
		awaited = taking(word)
	}
	name, value, joined := strings.Cut(typed, "=")
	switch {
	case slices.Contains(before, "--"): // no flag follows
	case joined && taking(name) != nil:
		return values(taking(name)).starting(value)
	case strings.HasPrefix(typed, "-"):
		return flagNames(flags).starting(typed)
	case awaited != nil:
		return values(awaited).starting(typed)
	case len(words) == 1:
		return commandNames(root).starting(typed)
	}
	return arguments(command).starting(typed)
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
