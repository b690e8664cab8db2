package pipelinefile

import (
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"example.com/kernelscope/internal/graph/arithmetic"
	"example.com/kernelscope/internal/lang/signature"
)

// PublishedControl is one entry under [controls], which is a control that the pipeline publishes. It is described like a kernel's
// parameter: each of its keys, such as range, becomes the annotation of the same name.
type PublishedControl struct {
	signature.Param
	Keys []Key
}

// controlKey pairs a key of a published control with the annotation that it stands for.
type controlKey struct {
	key, annotation string
	isSwitch        bool // the annotation has no text, and the key is true or false
}

var controlKeys = []controlKey{
	{"value", "default", false}, {"range", "range", false}, {"limit", "limit", false}, {"menu", "menu", false},
	{"color", "color", true}, {"log", "log", true}, {"point", "point", false},
}

// Key returns the text of one of the control's keys, such as range, or an empty text. A switch that is on is "true".
func (c PublishedControl) Key(key string) string {
	switch key {
	case "type":
		return c.Type.String()
	case "help":
		return c.Notes.Help
	}
	k := controlKeyNamed(key)
	tag, given := c.Notes.Tag(k.annotation)
	if given && k.isSwitch {
		return "true"
	}
	return tag.Text
}

// WithKey returns a copy of the control with another text for one key. An empty text removes the key.
func (c PublishedControl) WithKey(key, text string) (_ PublishedControl, err error) {
	switch key {
	case "type":
		c.Type, err = ParseControlType(text)
	case "help":
		c.Notes.Help = text
	default:
		name := controlKeyNamed(key).annotation
		c.Notes.Tags = slices.DeleteFunc(slices.Clone(c.Notes.Tags), func(tag signature.Tag) bool { return tag.Name == name })
		if text != "" {
			c.Notes.Tags = append(c.Notes.Tags, signature.Tag{Name: name, Text: text, Place: c.Name + "." + key, By: signature.Pipeline})
		}
	}
	return c, err
}

func controlKeyNamed(key string) controlKey {
	return controlKeys[slices.IndexFunc(controlKeys, func(k controlKey) bool { return k.key == key })]
}

// BuiltInVariables are the names that every expression knows.
var BuiltInVariables = []string{"time", "frame", "width", "height", "depth", "round", "rounds"}

// CheckControlName refuses a name that an expression could not use for a published control.
func CheckControlName(name string) error {
	switch {
	case !token.IsIdentifier(name) && !token.IsKeyword(name):
		return fmt.Errorf("%q cannot be a control's name, which is letters, digits and underscores, and starts with no digit", name)
	case slices.Contains(BuiltInVariables, name) || strings.EqualFold(name, "pi"):
		return fmt.Errorf("%q cannot be a control's name, because it has a meaning in every expression", name)
	}
	return nil
}

var numericType = regexp.MustCompile(`^([a-z]+)(2|3|4|8|16)?$`)

// ParseControlType reads a type of OpenCL C, such as int or float3.
func ParseControlType(text string) (signature.Type, error) {
	t := signature.Type{Width: 1}
	if match := numericType.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text))); match != nil {
		t.Base = match[1]
		width, _ := strconv.Atoi(match[2])
		t.Width = max(width, 1)
	}
	if !t.Numeric() {
		return t, fmt.Errorf("%q is not a type of number, such as int, float or float3", text)
	}
	return t, nil
}

func (r *reader) controls(table *value) (controls []PublishedControl) {
	for _, v := range r.entries(table) {
		r.check(v, CheckControlName(v.name))
		controls = append(controls, r.control(v))
	}
	return controls
}

// control reads a table, or a value that stands for a table with that value alone.
func (r *reader) control(v *value) PublishedControl {
	c := PublishedControl{Param: signature.Param{Name: v.name, Place: v.place()}}
	readers := map[string]func(*value){
		"type": func(v *value) { c.Type = parsed(r, v, ParseControlType) },
		"help": func(v *value) { c.Notes.Help = r.text(v) },
		"keys": func(v *value) { c.Keys = r.keys(v) },
	}
	for _, k := range controlKeys {
		readers[k.key] = func(v *value) {
			if !k.isSwitch || r.boolean(v) {
				c.Notes.Tags = append(c.Notes.Tags, signature.Tag{Name: k.annotation, Text: r.flagText(v), Place: v.place(), By: signature.Pipeline})
			}
		}
	}
	if v.kind == unstable.Table {
		r.fields(v, readers)
	} else {
		readers["value"](v)
	}

	start, hasValue := c.Notes.Tag("default")
	switch {
	case !hasValue:
		r.check(v, errors.New("value: it is missing; give the control the value that it starts with"))
	case c.Type.Base != "":
	case c.Notes.Has("menu"):
		c.Type = signature.Type{Base: "int", Width: 1}
	default:
		c.Type = signature.Type{Base: "float", Width: strings.Count(start.Text, ",") + 1}
	}
	return c
}

func (w *writer) control(c PublishedControl) {
	fields := []string{"type = " + quote(c.Type.String())}
	for _, k := range controlKeys {
		text := c.Key(k.key)
		switch {
		case text == "":
		case k.isSwitch:
			fields = append(fields, k.key+" = true")
		default:
			fields = append(fields, k.key+" = "+w.value(text))
		}
	}
	if c.Notes.Help != "" {
		fields = append(fields, "help = "+quote(c.Notes.Help))
	}
	if c.Keys != nil {
		fields = append(fields, "keys = "+formatList(c.Keys, w.key))
	}
	w.line(formatKey(c.Name), "{ "+strings.Join(fields, ", ")+" }", true)
}

// expressions reads a node's expressions. A list has an expression for each component of a vector.
func (r *reader) expressions(table *value) []Entry {
	entries := r.settings(table)
	for _, entry := range entries {
		if _, err := arithmetic.ParseList(entry.Text); err != nil && r.err == nil {
			r.err = fmt.Errorf("%s: %w", entry.Place, err)
		}
	}
	return entries
}
