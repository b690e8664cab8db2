package pipelinefile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"example.com/kernelscope/internal/sys/files"
)

// Limits on a file's shape. Past them, reading the file would take time or memory out of all proportion to its size.
const (
	maxNesting  = 32
	maxKeys     = 4096 // in one table
	maxKeyBytes = 255
)

// treeBuilder turns the expressions of a TOML parser into a tree of values.
type treeBuilder struct {
	parser   unstable.Parser
	lineEnds []int // the offsets of the line ends
	err      error // the first limit that was passed
}

// parseTree parses TOML, and returns its root table.
func parseTree(file, text string) (*value, error) {
	var b treeBuilder
	for offset, c := range []byte(text) {
		if c == '\n' {
			b.lineEnds = append(b.lineEnds, offset)
		}
	}

	root := &value{kind: unstable.Table, file: file, line: 1}
	b.parser.Reset([]byte(text))
	for table := root; b.err == nil && b.parser.NextExpression(); {
		switch e := b.parser.Expression(); e.Kind {
		case unstable.Table:
			table = b.descend(root, e, unstable.Table)
		case unstable.ArrayTable:
			keys := e.Key()
			keys.Next()
			table = b.add(b.descend(root, e, unstable.Array), "", unstable.Table, b.line(keys.Node(), 1))
		default:
			b.fill(b.descend(table, e, unstable.Invalid), e.Value())
		}
	}
	if b.err != nil {
		return nil, b.err
	}

	// Only the decoder finds keys that are defined twice, and numbers that are malformed.
	var checked map[string]any
	if err := toml.Unmarshal([]byte(text), &checked); err != nil {
		return nil, syntaxError(file, text, err)
	}
	return root, b.parser.Error()
}

var (
	decimalComma = regexp.MustCompile(`=\s*-?\d+,\d`)
	windowsPath  = regexp.MustCompile(`"[^"]*\\`)
)

// syntaxError adds the place and the likely cause to an error of the TOML decoder.
func syntaxError(file, text string, err error) error {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	e, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %s", file, cause)
	}

	row, column := e.Position()
	lines := strings.Split(text, "\n")
	line := lines[min(row, len(lines))-1]
	hint := files.LookalikeHint(line[min(column-1, len(line)):min(column+3, len(line))])
	switch {
	case hint != "":
		cause += hint
	case decimalComma.MatchString(line):
		cause += "; the decimal mark is a point, and a list goes in square brackets"
	case windowsPath.MatchString(line):
		cause += "; part a path's folders with /"
	}
	return fmt.Errorf("%s: %s", strings.TrimSuffix(fmt.Sprintf("%s:%d:%d: %s", file, row, column, strings.Join(e.Key(), ".")), ": "), cause)
}

// add appends a child to a table or a list, and checks the limits.
func (b *treeBuilder) add(to *value, name string, kind unstable.Kind, line int) *value {
	child := &value{kind: kind, parent: to, name: name, depth: to.depth + 1, file: to.file, line: line}
	to.children = append(to.children, child)
	if to.kind == unstable.Array {
		child.number = len(to.children)
	}
	switch {
	case b.err != nil:
	case child.depth > maxNesting:
		b.err = fmt.Errorf("%s:%d: tables and lists nest deeper than the limit of %d", to.file, line, maxNesting)
	case len(name) > maxKeyBytes:
		b.err = fmt.Errorf("%s:%d: a key is longer than the limit of %d bytes", to.file, line, maxKeyBytes)
	case child.number == 0 && len(to.children) > maxKeys:
		b.err = fmt.Errorf("%s: its table is past the limit of %d keys", child.place(), maxKeys)
	}
	return child
}

// line returns the number of the line that a node is on, or the fallback if the parser does not say.
func (b *treeBuilder) line(n *unstable.Node, fallback int) int {
	if n.Raw.Length == 0 {
		return fallback
	}
	before, _ := slices.BinarySearch(b.lineEnds, int(n.Raw.Offset))
	return before + 1
}

// descend follows an expression's dotted key, and makes the tables that are missing. If it makes the key's last part,
// that part gets the given kind.
func (b *treeBuilder) descend(at *value, e *unstable.Node, kind unstable.Kind) *value {
	for keys := e.Key(); b.err == nil && keys.Next(); {
		if at.kind == unstable.Array && len(at.children) > 0 {
			at = at.children[len(at.children)-1]
		}
		next := at.field(string(keys.Node().Data))
		if next == nil {
			next = b.add(at, string(keys.Node().Data), unstable.Table, b.line(keys.Node(), at.line))
			if keys.IsLast() {
				next.kind = kind
			}
		}
		at = next
	}
	return at
}

// fill sets a value, and all that it contains, from the parser's node.
func (b *treeBuilder) fill(v *value, n *unstable.Node) {
	v.kind = n.Kind
	switch n.Kind {
	case unstable.InlineTable:
		v.kind = unstable.Table
		for fields := n.Children(); b.err == nil && fields.Next(); {
			b.fill(b.descend(v, fields.Node(), unstable.Invalid), fields.Node().Value())
		}
	case unstable.Array:
		for items := n.Children(); b.err == nil && items.Next(); {
			b.fill(b.add(v, "", unstable.Invalid, b.line(items.Node(), v.line)), items.Node())
		}
	default:
		v.text = string(n.Data)
	}
}
