package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// argScanner follows a command line word by word. It serves where Kong cannot: for a line that is still being typed,
// and for a line that must be rewritten before Kong parses it.
type argScanner struct {
	command     *kong.Node
	flags       []*kong.Flag
	pending     *kong.Flag // the flag whose value is the next word, or nil
	afterDashes bool       // the word -- has been read
	inProgram   bool       // the remaining words belong to a watched program
}

// newArgScanner returns a scanner for the command that the words select, and the words after the command's name.
func newArgScanner(root *kong.Node, words []string) (s *argScanner, rest []string) {
	s = &argScanner{command: root.DefaultCmd}
	i := slices.IndexFunc(root.Children, func(c *kong.Node) bool { return len(words) > 0 && c.Name == words[0] })
	if i >= 0 {
		s.command = root.Children[i]
		words = words[1:]
	}
	s.flags = slices.Concat(s.command.Flags, root.Flags)
	return s, words
}

// findFlag returns the flag that the word names in its long or short form, or nil.
func (s *argScanner) findFlag(word string) *kong.Flag {
	for _, f := range s.flags {
		if word == "--"+f.Name || word == "-"+string(f.Short) {
			return f
		}
	}
	return nil
}

// advance moves past one word.
func (s *argScanner) advance(word string) {
	s.inProgram = s.inProgram || s.command.Name == "watch" && s.pending == nil && !strings.HasPrefix(word, "-")
	s.afterDashes = s.afterDashes || word == "--"
	s.pending = s.findFlag(word)
	if s.afterDashes || s.inProgram || s.pending != nil && s.pending.IsBool() {
		s.pending = nil
	}
}

// joinDashedValues joins a flag to a value that starts with a dash, so that -i -a.png becomes --input=-a.png. Kong has
// an option for such values, but with it the --check of "--trace --check" would be taken for a file name.
func joinDashedValues(root *kong.Node, args []string) []string {
	scanner, words := newArgScanner(root, args)
	joined := slices.Clone(args[:len(args)-len(words)])
	for _, word := range words {
		hasOneDash := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
		if scanner.pending != nil && hasOneDash && scanner.findFlag(word) == nil {
			joined[len(joined)-1] = "--" + scanner.pending.Name + "=" + word
		} else {
			joined = append(joined, word)
		}
		scanner.advance(word)
	}
	return joined
}
