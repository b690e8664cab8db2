// Package pipelinefile reads and writes pipeline files, which are TOML.
//
// A Document is a whole file: its inputs, its nodes (Node), and the references (Ref) that connect them. Everything
// that is read carries its place, so that a later error can name the file, the line and the key.
package pipelinefile

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/files"
)

// newestVersion is the newest version of the file format that this program reads.
const newestVersion = 1

const (
	maxBytes = 1 << 20
	maxNodes = 1000
)

// Document is the contents of a pipeline file. Its paths are absolute, or relative to the current folder.
type Document struct {
	Size      pixel.Size
	Format    pixel.Format
	FPS       float64
	Frames    int
	Transfer  plan.Transfer
	Unclamped bool
	Camera    []float64 // yaw, pitch and distance; nil if not given
	Mouse     []float64 // x, y, and 1 if the button is down; nil if not given
	Inputs    []Input
	Controls  []PublishedControl
	Groups    []Group
	Nodes     []Node
	Outputs   []Ref

	CameraKeys keyframe.Track // each value is like Camera; nil if the camera stands still
}

// Input is an input file and the name by which nodes refer to it.
type Input struct {
	Name, File, Place string
	Data              bool // the file holds data and not colours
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
	text, ok := files.DecodeText(data)
	if !ok {
		return nil, fmt.Errorf("%s is not text; a pipeline is TOML saved as UTF-8", path)
	}
	root, err := parseTree(path, text)
	if err != nil {
		return nil, err
	}

	d := new(Document)
	r := &reader{folder: files.Dir(path)}
	r.checkVersion(root)
	r.fields(root, map[string]func(*value){
		"version":   func(*value) {},
		"size":      func(v *value) { d.Size = parsed(r, v, pixel.ParseSize) },
		"format":    func(v *value) { d.Format = parsed(r, v, pixel.ParseFormat) },
		"fps":       func(v *value) { d.FPS = parsed(r, v, frames.ParseRate) },
		"frames":    func(v *value) { d.Frames = r.integer(v, 1, math.MaxInt32) },
		"linear":    func(v *value) { d.Transfer = plan.LinearIf(r.boolean(v)) },
		"unclamped": func(v *value) { d.Unclamped = r.boolean(v) },
		"camera":    func(v *value) { d.Camera = r.numbers(v, ParseCamera) },
		"mouse":     func(v *value) { d.Mouse = r.numbers(v, ParseMouse) },
		"inputs":    func(v *value) { d.Inputs = r.inputs(v) },
		"controls":  func(v *value) { d.Controls = r.controls(v) },
		"groups":    func(v *value) { d.Groups = r.groups(v) },
		"nodes":     func(v *value) { d.Nodes = r.nodes(v) },
		"output":    func(v *value) { d.Outputs = r.refs(v) },

		"camera_keys": func(v *value) { d.CameraKeys = r.cameraKeys(v) },
	})
	if len(d.Nodes) == 0 {
		r.check(root, errors.New("nodes: there are none; start one with [[nodes]]"))
	}
	if r.err != nil {
		return nil, r.err
	}
	return d, d.checkNames()
}

// checkVersion refuses a file with no version or a newer one. It runs first, because a newer file may have keys that
// this program does not know.
func (r *reader) checkVersion(root *value) {
	i := slices.IndexFunc(root.children, func(v *value) bool { return strings.EqualFold(v.name, "version") })
	if i < 0 {
		r.check(root, fmt.Errorf("version: it is missing; start the file with version = %d", newestVersion))
		return
	}
	version := r.integer(root.children[i], 1, math.MaxInt32)
	if version > newestVersion {
		r.check(root.children[i], fmt.Errorf("the file has version %d, and this program reads up to version %d; update Kernelscope", version, newestVersion))
	}
}

func (r *reader) inputs(table *value) (inputs []Input) {
	if !r.expect(table, `a table of names, as in [inputs] and then photo = "photo.png"`, unstable.Table) {
		return nil
	}
	for _, v := range table.children {
		in := Input{Name: v.name, Place: v.place()}
		if v.kind != unstable.Table {
			in.File = r.inputPath(v)
		} else {
			r.fields(v, map[string]func(*value){
				"file":  func(v *value) { in.File = r.inputPath(v) },
				"layer": func(v *value) { in.Layer = r.text(v) },
				"data":  func(v *value) { in.Data = r.boolean(v) },
			})
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// HasExtension reports whether a path has the extension of a pipeline file.
func HasExtension(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }
