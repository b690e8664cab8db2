package pipelinefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// value is a piece of TOML that knows its line and key, and the order of its fields, which decoding would lose.
type value struct {
	kind     unstable.Kind // Table, Array, or a scalar's
	text     string
	children []*value
	parent   *value
	name     string // in its table
	number   int    // in its list, from 1
	depth    int
	file     string
	line     int
}

// key is its name from the top, as in nodes[2].set.sigma.
func (v *value) key() string {
	switch {
	case v.parent == nil:
		return ""
	case v.number > 0:
		return fmt.Sprintf("%s[%d]", v.parent.key(), v.number)
	}
	return strings.TrimPrefix(v.parent.key()+"."+v.name, ".")
}

func (v *value) place() string {
	return strings.TrimSuffix(fmt.Sprintf("%s:%d: %s", v.file, v.line, v.key()), ": ")
}

func (v *value) field(name string) *value {
	if i := slices.IndexFunc(v.children, func(c *value) bool { return c.name == name }); i >= 0 {
		return v.children[i]
	}
	return nil
}
