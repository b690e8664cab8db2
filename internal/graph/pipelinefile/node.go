package pipelinefile

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

// Node is one [[nodes]] table: a kernel and its settings.
type Node struct {
	Name   string
	Place  string
	Kernel Entry  // its Text is what -k would take
	Folder string // the pipeline file's folder, which the paths in Set are relative to
	Build  source.Options
	Inputs []Ref // nil for the node before it and then the further inputs
	Seed   *Ref
	Mesh   string // the .obj or .ply file that its geometry starts from
	Set    []Entry
	Bind   []Entry
	Tags   []Entry // the draw and init keys
	Keys   []Track
	Size   pixel.Size
	Format pixel.Format
	Shape  plan.Shape
	Repeat RepeatCount
	Reset  int
	Bypass bool
	Places map[string]string // the place of each key in the table

	Relative    RelativeSize // it applies if Size is zero
	Group       string       // the name of the Group that the node repeats with, if any
	Expressions []Entry      // by the name of the control that each one sets

	named bool // the file gives the name; otherwise it is taken from the kernel
}

// Entry is a named value in the syntax of the command line. It stays text because how it is read depends on the type
// of the kernel's argument.
type Entry struct{ Name, Text, Place string }

// Track is the keyframes of one control, in order.
type Track struct {
	Name, Place string
	Keys        []Key
}

// Key is a keyframe. Its value stays text until the control's type is known.
type Key struct {
	Frame int
	Value Entry
	Ease  keyframe.Easing
}

func (r *reader) nodes(list *value) (nodes []Node) {
	if !r.expect(list, "a list of tables, each under [[nodes]]", unstable.Array) {
		return nil
	}
	if len(list.children) > maxNodes {
		r.check(list, fmt.Errorf("%d are past the limit of %d", len(list.children), maxNodes))
		return nil
	}
	for _, v := range list.children {
		nodes = append(nodes, r.node(v))
	}
	return nodes
}

func (r *reader) node(table *value) Node {
	n := Node{Place: table.place(), Folder: r.folder, Places: map[string]string{}}
	for _, v := range table.children {
		n.Places[strings.ToLower(v.name)] = v.place()
	}
	tag := func(v *value) { n.Tags = append(n.Tags, Entry{strings.ToLower(v.name), r.text(v), v.place()}) }
	r.fields(table, map[string]func(*value){
		"name": func(v *value) {
			n.Name = r.text(v)
			n.named = true
		},
		"kernel":  func(v *value) { n.Kernel = r.kernel(v) },
		"inputs":  func(v *value) { n.Inputs = r.refs(v) },
		"seed":    func(v *value) { n.Seed = new(r.ref(v)) },
		"mesh":    func(v *value) { n.Mesh = r.path(v) },
		"set":     func(v *value) { n.Set = r.settings(v) },
		"bind":    func(v *value) { n.Bind = r.settings(v) },
		"keys":    func(v *value) { n.Keys = r.tracks(v) },
		"size":    func(v *value) { r.nodeSize(v, &n) },
		"format":  func(v *value) { n.Format = parsed(r, v, pixel.ParseFormat) },
		"local":   func(v *value) { n.Shape.Local = parsed(r, v, plan.ParseExtent) },
		"global":  func(v *value) { n.Shape.Global = parsed(r, v, plan.ParseExtent) },
		"groups":  func(v *value) { n.Shape.Groups = parsed(r, v, plan.ParseExtent) },
		"repeat":  func(v *value) { n.Repeat = r.count(v) },
		"reset":   func(v *value) { n.Reset = r.integer(v, 1, math.MaxInt32) },
		"bypass":  func(v *value) { n.Bypass = r.boolean(v) },
		"define":  func(v *value) { n.Build.Defines = r.defines(v) },
		"include": func(v *value) { n.Build.Includes = r.includes(v) },
		"common":  func(v *value) { n.Build.Common = r.path(v) },
		"draw":    tag,
		"init":    tag,
		"group":   func(v *value) { n.Group = r.text(v) },

		"expressions": func(v *value) { n.Expressions = r.expressions(v) },
	})
	n.Shape.Place = cmp.Or(n.Places["local"], n.Places["groups"], n.Places["global"])

	if n.Kernel.Text == "" {
		r.check(table, errors.New(`kernel: it is missing; name a built-in or a file, as in kernel = "my.cl"`))
	}
	if !n.named {
		file, kernel, named := strings.Cut(filepath.Base(n.Kernel.Text), ":")
		n.Name = kernel
		if !named {
			n.Name = strings.TrimSuffix(file, filepath.Ext(file))
		}
	}
	return n
}

func (r *reader) kernel(v *value) Entry {
	e := Entry{Text: r.text(v), Place: v.place()}
	if strings.ContainsAny(e.Text, "./") {
		e.Text = asPath(r.path(v))
	}
	return e
}

// asPath makes a file's name look like a path, so that it is not taken for the name of a built-in.
func asPath(file string) string {
	if strings.ContainsAny(file, "./") {
		return file
	}
	return "./" + file
}

func (r *reader) settings(table *value) (entries []Entry) {
	for name, v := range r.arguments(table) {
		entries = append(entries, Entry{name, r.flagText(v), v.place()})
	}
	return entries
}

// arguments yields the entries of a table that is keyed by a kernel's arguments. An entry that is a table itself holds
// the fields of a struct, and yields names such as shape.across.
func (r *reader) arguments(table *value) iter.Seq2[string, *value] {
	return func(yield func(string, *value) bool) {
		for _, v := range r.entries(table) {
			if v.kind != unstable.Table || len(v.children) == 0 {
				if !yield(v.name, v) {
					return
				}
				continue
			}
			for field, inner := range r.arguments(v) {
				if !yield(v.name+"."+field, inner) {
					return
				}
			}
		}
	}
}

// defines reads macros, either as a table of names and values or as a list of NAME=VALUE.
func (r *reader) defines(v *value) (defines []string) {
	if v.kind == unstable.Table {
		for _, field := range v.children {
			text := r.flagText(field)
			if field.kind == unstable.Bool {
				text = map[string]string{"false": "0", "true": "1"}[text]
			}
			define := field.name + "=" + text
			r.check(field, source.CheckDefine(define))
			defines = append(defines, define)
		}
		return defines
	}
	for _, item := range items(v) {
		defines = append(defines, r.text(item))
		r.check(item, source.CheckDefine(item.text))
	}
	return defines
}

func (r *reader) includes(v *value) (folders []string) {
	for _, item := range items(v) {
		folders = append(folders, r.path(item))
		r.check(item, source.CheckInclude(r.path(item)))
	}
	return folders
}

func (r *reader) tracks(table *value) (tracks []Track) {
	for name, list := range r.arguments(table) {
		tracks = append(tracks, Track{Name: name, Place: list.place(), Keys: r.keys(list)})
	}
	return tracks
}

func (r *reader) keys(list *value) (keys []Key) {
	if !r.expect(list, "a list, as in [{ frame = 0, value = 1 }, { frame = 30, value = 8 }]", unstable.Array) {
		return nil
	}
	for _, v := range list.children {
		key := r.key(v)
		if n := len(keys); n > 0 && key.Frame <= keys[n-1].Frame {
			r.check(v, fmt.Errorf("frame %d follows frame %d; keys go in rising order", key.Frame, keys[n-1].Frame))
		}
		keys = append(keys, key)
	}
	if keys == nil {
		r.check(list, errors.New("there are no keys in it"))
	}
	return keys
}

func (r *reader) key(table *value) Key {
	key := Key{Frame: -1, Ease: keyframe.Linear}
	r.fields(table, map[string]func(*value){
		"frame": func(v *value) { key.Frame = r.integer(v, 0, math.MaxInt32) },
		"value": func(v *value) { key.Value = Entry{Text: r.flagText(v), Place: v.place()} },
		"ease": func(v *value) {
			key.Ease = keyframe.Easing(strings.ToLower(r.text(v)))
			if !slices.Contains([]keyframe.Easing{keyframe.Linear, keyframe.Smooth, keyframe.Step}, key.Ease) {
				r.check(v, fmt.Errorf("%q is not linear, smooth or step", v.text))
			}
		},
	})
	if key.Frame < 0 || key.Value.Place == "" {
		r.check(table, errors.New("a key needs a frame and a value"))
	}
	return key
}
