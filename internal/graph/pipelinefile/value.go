package pipelinefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// value is a TOML value that knows its line, its key and the order of its fields, all of which decoding would lose.
type value struct {
	kind     unstable.Kind // Table, Array, or the kind of a scalar
	text     string
	children []*value
	parent   *value
	name     string // its key, if its parent is a table
	number   int    // its position from 1, if its parent is a list
	depth    int
	file     string
	line     int
}

// key returns the value's full key, such as nodes[2].set.sigma.
func (v *value) key() string {
	switch {
	case v.parent == nil:
		return ""
	case v.number > 0:
		return fmt.Sprintf("%s[%d]", v.parent.key(), v.number)
	}
	return strings.TrimPrefix(v.parent.key()+"."+v.name, ".")
}

// place returns "file:line: key", for messages.
func (v *value) place() string {
	return strings.TrimSuffix(fmt.Sprintf("%s:%d: %s", v.file, v.line, v.key()), ": ")
}

func (v *value) field(name string) *value {
	if i := slices.IndexFunc(v.children, func(c *value) bool { return c.name == name }); i >= 0 {
		return v.children[i]
	}
	return nil
}
