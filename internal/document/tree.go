package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// value is a piece of TOML that knows its line and key, and the order of its fields, which decoding would lose.
type value struct {
	kind     unstable.Kind // Table, Array, or a scalar's
	text     string
	children []*value
	name     string // in its table
	key      string // from the top, as in nodes[2].set.sigma
	file     string
	line     int
}

func (v *value) place() string {
	if v.key == "" {
		return fmt.Sprintf("%s:%d", v.file, v.line)
	}
	return fmt.Sprintf("%s:%d: %s", v.file, v.line, v.key)
}

func (v *value) field(name string) *value {
	if i := slices.IndexFunc(v.children, func(c *value) bool { return c.name == name }); i >= 0 {
		return v.children[i]
	}
	return nil
}

func (v *value) add(name string, kind unstable.Kind, line int) *value {
	child := &value{kind: kind, name: name, key: strings.TrimPrefix(v.key+"."+name, "."), file: v.file, line: line}
	if v.kind == unstable.Array {
		child.key = fmt.Sprintf("%s[%d]", v.key, len(v.children)+1)
	}
	v.children = append(v.children, child)
	return child
}

type builder struct {
	parser unstable.Parser
	breaks []int // the offsets of the line ends
}

func parseTree(file, text string) (*value, error) {
	// Only the decoder finds keys that are defined twice, and numbers that are malformed.
	var checked map[string]any
	if err := toml.Unmarshal([]byte(text), &checked); err != nil {
		place := file
		if e, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := e.Position()
			place = strings.TrimSuffix(fmt.Sprintf("%s:%d:%d: %s", file, line, column, strings.Join(e.Key(), ".")), ": ")
		}
		return nil, fmt.Errorf("%s: %s", place, strings.TrimPrefix(err.Error(), "toml: "))
	}
	var b builder
	for offset, c := range []byte(text) {
		if c == '\n' {
			b.breaks = append(b.breaks, offset)
		}
	}
	root := &value{kind: unstable.Table, file: file, line: 1}
	b.parser.Reset([]byte(text))
	for table := root; b.parser.NextExpression(); {
		switch e := b.parser.Expression(); e.Kind {
		case unstable.Table:
			table = b.descend(root, e, unstable.Table)
		case unstable.ArrayTable:
			keys := e.Key()
			keys.Next()
			table = b.descend(root, e, unstable.Array).add("", unstable.Table, b.line(keys.Node(), 1))
		default:
			b.fill(b.descend(table, e, unstable.Invalid), e.Value())
		}
	}
	return root, b.parser.Error()
}

func (b *builder) line(n *unstable.Node, otherwise int) int {
	if n.Raw.Length == 0 {
		return otherwise
	}
	before, _ := slices.BinarySearch(b.breaks, int(n.Raw.Offset))
	return before + 1
}

// descend follows an expression's dotted key, and makes what is missing. The last part is of that kind.
func (b *builder) descend(at *value, e *unstable.Node, kind unstable.Kind) *value {
	for keys := e.Key(); keys.Next(); {
		if at.kind == unstable.Array {
			at = at.children[len(at.children)-1]
		}
		next := at.field(string(keys.Node().Data))
		if next == nil {
			if next = at.add(string(keys.Node().Data), unstable.Table, b.line(keys.Node(), at.line)); keys.IsLast() {
				next.kind = kind
			}
		}
		at = next
	}
	return at
}

func (b *builder) fill(v *value, n *unstable.Node) {
	switch v.kind = n.Kind; n.Kind {
	case unstable.InlineTable:
		v.kind = unstable.Table
		for fields := n.Children(); fields.Next(); {
			b.fill(b.descend(v, fields.Node(), unstable.Invalid), fields.Node().Value())
		}
	case unstable.Array:
		for items := n.Children(); items.Next(); {
			b.fill(v.add("", unstable.Invalid, b.line(items.Node(), v.line)), items.Node())
		}
	default:
		v.text = string(n.Data)
	}
}
