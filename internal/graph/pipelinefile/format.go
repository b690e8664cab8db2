package pipelinefile

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/files"
)

// Text writes the document for a file in the folder, with paths relative to that. With no folder they are absolute.
// A setting that names a file must be an @ and a path that works from the current folder.
func (d *Document) Text(folder string) string {
	w := writer{folder: folder}
	w.line("version", strconv.Itoa(newestVersion), true)
	w.shape(d.Size, d.Format)
	w.line("fps", numbers(d.FPS), d.FPS > 0)
	w.line("frames", strconv.Itoa(d.Frames), d.Frames > 0)
	w.line("linear", "true", d.Transfer == plan.LinearTransfer)
	w.line("unclamped", "true", d.Unclamped)
	w.line("camera", numbers(d.Camera...), d.Camera != nil)
	w.line("mouse", numbers(d.Mouse...), d.Mouse != nil)
	w.line("output", list(d.Outputs, Ref.quoted), len(d.Outputs) > 0)
	if len(d.Inputs) > 0 {
		w.WriteString("\n[inputs]\n")
	}
	for _, in := range d.Inputs {
		w.input(in)
	}
	for _, n := range d.Nodes {
		w.node(n)
	}
	return w.String()
}

type writer struct {
	strings.Builder
	folder string
}

func (w *writer) line(key, value string, wanted bool) {
	if wanted {
		fmt.Fprintf(w, "%s = %s\n", key, value)
	}
}

func (w *writer) shape(size pixel.Size, format pixel.Format) {
	w.line("size", quote(size.String()), size != pixel.Size{})
	w.line("format", quote(format.String()), format != pixel.Format{})
}

func (w *writer) input(in Input) {
	value := quote(w.footage(in.File))
	further := ""
	if in.Data {
		further += ", data = true"
	}
	if in.Layer != "" {
		further += ", layer = " + quote(in.Layer)
	}
	if further != "" {
		value = "{ file = " + value + further + " }"
	}
	w.line(key(in.Name), value, true)
}

func (w *writer) node(n Node) {
	w.WriteString("\n[[nodes]]\n")
	w.line("name", quote(n.Name), true)
	kernel := n.Kernel.Text
	if strings.ContainsAny(kernel, "./") {
		kernel = asPath(w.path(kernel))
	}
	w.line("kernel", quote(kernel), true)
	w.line("inputs", list(n.Inputs, Ref.quoted), n.Inputs != nil)
	if n.Seed != nil {
		w.line("seed", n.Seed.quoted(), true)
	}
	w.line("bypass", "true", n.Bypass)
	w.shape(n.Size, n.Format)
	for _, part := range plan.ShapeParts {
		extent := *n.Shape.Part(part)
		w.line(string(part), quote(extent.String()), extent != plan.Extent{})
	}
	w.line("repeat", strconv.Itoa(n.Repeat), n.Repeat > 0)
	w.line("reset", strconv.Itoa(n.Reset), n.Reset > 0)
	w.line("define", list(n.Build.Defines, quote), len(n.Build.Defines) > 0)
	w.line("include", list(n.Build.Includes, func(folder string) string { return quote(w.path(folder)) }), len(n.Build.Includes) > 0)
	for _, e := range n.Tags {
		w.line(e.Name, quote(e.Text), true)
	}
	for _, e := range n.Bind {
		w.line("bind."+key(e.Name), quote(e.Text), true)
	}
	for _, e := range n.Set {
		w.line("set."+key(e.Name), w.value(e.Text), true)
	}
	for _, track := range n.Keys {
		w.line("keys."+key(track.Name), list(track.Keys, func(k Key) string {
			ease := ""
			if k.Ease != keyframe.Linear {
				ease = ", ease = " + quote(string(k.Ease))
			}
			return fmt.Sprintf("{ frame = %d, value = %s%s }", k.Frame, w.value(k.Value.Text), ease)
		}), true)
	}
}

var (
	bareKey    = regexp.MustCompile(`^[\w-]+$`)
	tomlNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,17})(\.\d+)?(e[+-]?\d{1,2})?$`)
)

func key(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return quote(name)
}

func (w *writer) value(text string) string {
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		return quote("@" + w.path(path))
	}
	parts := strings.Split(text, ",")
	for _, part := range parts {
		if !tomlNumber.MatchString(part) || part == "-0" { // an integer has no sign at zero
			return quote(text)
		}
	}
	if len(parts) == 1 {
		return text
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func numbers(values ...float64) string { return new(writer).value(Numbers(values)) }

// Numbers spells values as a flag takes them, and to the last bit.
func Numbers(values []float64) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = strconv.FormatFloat(v, 'f', -1, 64)
		if len(parts[i]) > 18 {
			parts[i] = strconv.FormatFloat(v, 'g', -1, 64)
		}
	}
	return strings.Join(parts, ",")
}

func list[T any](items []T, spell func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = spell(item)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

func (r Ref) quoted() string { return quote(r.String()) }

func (w *writer) path(path string) string {
	return w.relative(files.Absolute(w.folder), files.Absolute(path))
}

func (w *writer) footage(name string) string {
	if isSequence(name) {
		return w.relative(frames.Literal(files.Absolute(w.folder)), AbsoluteFootage(name))
	}
	return w.path(name)
}

// relative leaves a path absolute if it shares no folder with the file's, since the two will not move together.
func (w *writer) relative(folder, path string) string {
	top := func(path string) string { return strings.Split(path+"/", "/")[1] }
	if near, _ := filepath.Rel(folder, path); !filepath.IsLocal(near) && files.Canonical(folder) != folder { // ".." leads up from a link's target
		folder = files.Canonical(folder)
		path = filepath.Join(files.Canonical(filepath.Dir(path)), filepath.Base(path))
	}
	if near, err := filepath.Rel(folder, path); err == nil && w.folder != "" && top(folder) == top(path) {
		return near
	}
	return path
}

func isSequence(name string) bool {
	return !files.Exists(name) && frames.Pattern(name).Numbered()
}

// AbsoluteFootage makes an input's name absolute. In that of a sequence, the current folder's per cent signs stay text.
func AbsoluteFootage(name string) string {
	if isSequence(name) && !filepath.IsAbs(name) {
		return string(frames.Pattern(name).From(files.Absolute(".")))
	}
	return files.Absolute(name)
}
