// Package pipelinefile reads and writes pipeline files. Everything that is read carries its place, so that later errors can name file, line and key.
package pipelinefile

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/files"
)

// newestVersion is the newest that this program reads.
const newestVersion = 1

const (
	maxBytes = 1 << 20
	maxNodes = 1000
)

// Document is a pipeline. Its paths work from the current folder.
type Document struct {
	Size      pixel.Size
	Format    pixel.Format
	FPS       float64
	Frames    int
	Transfer  plan.Transfer
	Unclamped bool
	Camera    []float64
	Mouse     []float64
	Inputs    []Input
	Nodes     []Node
	Outputs   []Ref
}

// Input is a named file.
type Input struct {
	Name, File, Place string
	Data              bool
	Layer             string
}

// Read loads a pipeline file and checks all that can be checked without its kernels.
func Read(path string) (*Document, error) {
	data, err := files.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse is Read for the contents of the file at path.
func Parse(path string, data []byte) (*Document, error) {
	text, ok := files.Text(data)
	if !ok {
		return nil, fmt.Errorf("%s is not text; a pipeline is TOML saved as UTF-8", path)
	}
	root, err := parseTree(path, text)
	if err != nil {
		return nil, err
	}
	d := new(Document)
	r := &reader{folder: files.Dir(path)}
	r.version(root)
	r.fields(root, map[string]func(*value){
		"version":   func(*value) {},
		"size":      func(v *value) { d.Size = parsed(r, v, pixel.ParseSize) },
		"format":    func(v *value) { d.Format = parsed(r, v, pixel.ParseFormat) },
		"fps":       func(v *value) { d.FPS = parsed(r, v, frames.ParseRate) },
		"frames":    func(v *value) { d.Frames = r.whole(v, 1, math.MaxInt32) },
		"linear":    func(v *value) { d.Transfer = plan.LinearIf(r.flag(v)) },
		"unclamped": func(v *value) { d.Unclamped = r.flag(v) },
		"camera":    func(v *value) { d.Camera = r.numbers(v, ParseCamera) },
		"mouse":     func(v *value) { d.Mouse = r.numbers(v, ParseMouse) },
		"inputs":    func(v *value) { d.Inputs = r.inputs(v) },
		"nodes":     func(v *value) { d.Nodes = r.nodes(v) },
		"output":    func(v *value) { d.Outputs = r.refs(v) },
	})
	if len(d.Nodes) == 0 {
		r.check(root, errors.New("nodes: there are none; start one with [[nodes]]"))
	}
	if r.err != nil {
		return nil, r.err
	}
	return d, d.checkNames()
}

// version is read first, since a newer file may have keys that this program does not know.
func (r *reader) version(root *value) {
	i := slices.IndexFunc(root.children, func(v *value) bool { return strings.EqualFold(v.name, "version") })
	if i < 0 {
		r.check(root, fmt.Errorf("version: it is missing; start the file with version = %d", newestVersion))
	} else if n := r.whole(root.children[i], 1, math.MaxInt32); n > newestVersion {
		r.check(root.children[i], fmt.Errorf("the file has version %d, and this program reads up to version %d; update Kernelscope", n, newestVersion))
	}
}

func (r *reader) inputs(table *value) (inputs []Input) {
	if !r.want(table, `a table of names, as in [inputs] and then photo = "photo.png"`, unstable.Table) {
		return nil
	}
	for _, v := range table.children {
		in := Input{Name: v.name, Place: v.place()}
		if v.kind != unstable.Table {
			in.File = r.footage(v)
		} else {
			r.fields(v, map[string]func(*value){
				"file":  func(v *value) { in.File = r.footage(v) },
				"layer": func(v *value) { in.Layer = r.text(v) },
				"data":  func(v *value) { in.Data = r.flag(v) },
			})
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// Named reports whether a name ends like a pipeline file's.
func Named(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }
