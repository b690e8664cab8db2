package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/sys/files"
)

// browser loads pictures in the background.
type browser struct {
	loading  int
	stepping bool
	steps    int            // asked for meanwhile
	at       string         // the file that was last stepped to, even if it could not be read
	latest   map[string]int // by the name of an input, the last load that was started
}

// Open takes files of any kind: pictures, videos, folders, kernels, tables or a pipeline.
func (v *Viewer) Open(paths ...string) {
	var p Pipeline
	var tables []string
	for _, path := range paths {
		switch {
		case pipelinefile.Named(path):
			p.File = path
		case source.Named(path):
			p.Kernels = append(p.Kernels, path)
		case footage.IsTable(path):
			tables = append(tables, path)
		default:
			p.Inputs = append(p.Inputs, path)
		}
	}
	w := v.workspace
	switch {
	case len(paths) == 0:
		return
	case p.File != "" || !w.explicit || v.opening.demo && len(p.Inputs) > 0:
		if p.File == "" && !v.opening.demo {
			p = w.asked.with(p)
		}
		p.Inputs = append(p.Inputs, tables...)
		v.openPipeline(p)
	default:
		for i, path := range p.Inputs {
			v.LoadInput(i, path)
		}
		for i, ref := range p.Kernels {
			if i == 0 {
				v.Use(ref)
			} else {
				v.Add(ref)
			}
		}
		for _, path := range tables {
			v.add("lut", []pipelinefile.Entry{{Name: "table", Text: "@" + path}})
		}
		v.remember(slices.Concat(p.Kernels, tables)...)
	}
	v.redraw()
}

// with replaces the pictures or the kernels.
func (p Pipeline) with(other Pipeline) Pipeline {
	if other.Inputs == nil {
		other.Inputs = p.Inputs
	}
	if other.Kernels != nil {
		return other
	}
	p.Inputs = other.Inputs
	return p
}

// Use shows a kernel: in the node that has it, in place of a lone node, or else after the picture that is shown.
func (v *Viewer) Use(ref string) {
	w := v.workspace
	i := slices.IndexFunc(w.Nodes, func(n *Node) bool { return absoluteRef(n.Ref) == absoluteRef(ref) })
	switch {
	case !w.explicit:
		v.openPipeline(w.asked.with(Pipeline{Kernels: []string{ref}}))
	case i >= 0:
		v.View(w.Nodes[i].output(0))
	case len(w.Nodes) == 1:
		v.Pick(w.Nodes[0], ref)
		w.shown = nil
	default:
		v.Add(ref)
	}
}

// LoadInput replaces an input, or with a number past the last adds one.
func (v *Viewer) LoadInput(input int, path string) {
	v.load(input, "", func() (string, error) { return firstInFolder(path) }, func(path string, err error) {
		v.browser.at = ""
		if err == nil {
			v.remember(path)
		}
	})
}

// SetLayer has kernels get another layer of an input's file.
func (v *Viewer) SetLayer(input int, layer string) {
	path := v.workspace.Inputs[input].Name
	v.load(input, layer, func() (string, error) { return path, nil }, func(string, error) {})
}

func (v *Viewer) load(input int, layer string, find func() (string, error), done func(path string, err error)) {
	w := v.workspace
	b := &v.browser
	in := Input{layer: layer}
	name := ""
	if b.latest == nil {
		b.latest = map[string]int{}
	}
	if input < len(w.names) {
		name = w.names[input]
		in.data = w.Inputs[input].data
	}
	b.latest[name]++
	b.loading++
	turn := b.latest[name]
	v.drawOnce()
	v.aside(func() func() {
		var err error
		in.Name, err = find()
		if err == nil {
			err = in.read(v.ctx)
		}
		return func() {
			b.loading--
			v.redraw()
			if err != nil {
				v.warn(err)
			} else if v.workspace == w && w.explicit && (name == "" || turn == b.latest[name]) {
				v.place(name, in)
			}
			done(in.Name, err)
		}
	})
}

func (v *Viewer) place(name string, in Input) {
	w := v.workspace
	i := slices.Index(w.names, name)
	if i < 0 {
		v.edit(func(w *Workspace) { name = w.addInput(in).Name })
	} else {
		w.Inputs = slices.Clone(w.Inputs)
		w.Inputs[i] = in
		v.opening.demo = false
		v.changed()
		v.outdate()
	}
	if n := w.viewedNode(); n != nil && !slices.ContainsFunc(w.upstream(n), func(n *Node) bool { return n.reads(name) }) {
		v.View(*refTo(name))
	}
	v.pauseOnPages()
	if in.moves || v.device.plan != nil && v.device.plan.Stateful {
		v.Rewind()
	}
}

func (n *Node) reads(name string) bool {
	return (n.Kernel == nil || n.Kernel.Inputs() > 0) && slices.ContainsFunc(n.wired(), func(ref pipelinefile.Ref) bool { return ref.Name == name })
}

// StepFolder moves the first input through the pictures and videos of its folder, and round from the last to the first.
func (v *Viewer) StepFolder(by int) {
	w := v.workspace
	b := &v.browser
	if len(w.Inputs) == 0 || w.Inputs[0].footage == nil || !w.explicit {
		b.steps = 0
		return
	}
	b.steps += by
	if b.stepping || b.steps == 0 {
		return
	}
	from := cmp.Or(b.at, w.Inputs[0].Name)
	steps := b.steps
	place := ""
	b.stepping = true
	b.steps = 0
	v.load(0, w.Inputs[0].layer, func() (string, error) {
		paths, err := footage.InFolder(filepath.Dir(from))
		if err != nil {
			return "", err
		}
		i, found := slices.BinarySearchFunc(paths, filepath.Clean(from), files.Natural)
		if !found && steps > 0 {
			i--
		}
		i = ((i+steps)%len(paths) + len(paths)) % len(paths)
		place = fmt.Sprintf("%s (%d of %d)", filepath.Base(paths[i]), i+1, len(paths))
		return paths[i], nil
	}, func(path string, err error) {
		b.stepping = false
		b.at = path
		if err == nil {
			b.at = ""
			v.tell(place)
		}
		v.StepFolder(0)
	})
}

// firstInFolder returns any other path as it is.
func firstInFolder(path string) (string, error) {
	if info, err := os.Stat(path); errors.Is(err, os.ErrNotExist) || err == nil && !info.IsDir() {
		return path, nil
	}
	paths, err := footage.InFolder(path)
	if err != nil {
		return "", err
	}
	return paths[0], nil
}
