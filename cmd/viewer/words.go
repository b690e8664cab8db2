package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// reading follows a command line word by word, before it is whole or fit to parse.
type reading struct {
	command *kong.Node
	flags   []*kong.Flag
	awaited *kong.Flag // whose value comes next
	dashes  bool       // -- has passed
	program bool       // the words are now a watched program's own
}

// startReading returns the words after the command's name.
func startReading(root *kong.Node, words []string) (r *reading, rest []string) {
	r = &reading{command: root.DefaultCmd}
	if i := slices.IndexFunc(root.Children, func(c *kong.Node) bool { return len(words) > 0 && c.Name == words[0] }); i >= 0 {
		r.command = root.Children[i]
		words = words[1:]
	}
	r.flags = slices.Concat(r.command.Flags, root.Flags)
	return r, words
}

func (r *reading) flag(word string) *kong.Flag {
	for _, f := range r.flags {
		if word == "--"+f.Name || word == "-"+string(f.Short) {
			return f
		}
	}
	return nil
}

func (r *reading) take(word string) {
	r.program = r.program || r.command.Name == "watch" && r.awaited == nil && !strings.HasPrefix(word, "-")
	r.dashes = r.dashes || word == "--"
	r.awaited = r.flag(word)
	if r.dashes || r.program || r.awaited != nil && r.awaited.IsBool() {
		r.awaited = nil
	}
}

// joinDashed makes --input=-a.png of -i -a.png. Kong's own option for that would also take the --check of --trace --check for a file.
func joinDashed(root *kong.Node, args []string) []string {
	r, words := startReading(root, args)
	joined := slices.Clone(args[:len(args)-len(words)])
	for _, word := range words {
		if r.awaited != nil && strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && r.flag(word) == nil {
			joined[len(joined)-1] = "--" + r.awaited.Name + "=" + word
		} else {
			joined = append(joined, word)
		}
		r.take(word)
	}
	return joined
}
