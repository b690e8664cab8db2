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

// Text returns the document as TOML for a file in the folder, with paths relative to that folder. If folder is empty,
// the paths are absolute. A setting that names a file must be @ and a path that is valid from the current folder.
func (d *Document) Text(folder string) string {
	w := writer{folder: folder}
	w.line("version", strconv.Itoa(newestVersion), true)
	w.line("size", quote(d.Size.String()), d.Size != pixel.Size{})
	w.format(d.Format)
	w.line("fps", formatNumbers(d.FPS), d.FPS > 0)
	w.line("frames", strconv.Itoa(d.Frames), d.Frames > 0)
	w.line("linear", "true", d.Transfer == plan.LinearTransfer)
	w.line("unclamped", "true", d.Unclamped)
	w.line("camera", formatNumbers(d.Camera...), d.Camera != nil)
	w.cameraKeys(d.CameraKeys)
	w.line("mouse", formatNumbers(d.Mouse...), d.Mouse != nil)
	w.line("output", formatList(d.Outputs, Ref.quoted), len(d.Outputs) > 0)

	if len(d.Inputs) > 0 {
		w.WriteString("\n[inputs]\n")
	}
	for _, in := range d.Inputs {
		w.input(in)
	}
	if len(d.Controls) > 0 {
		w.WriteString("\n[controls]\n")
	}
	for _, c := range d.Controls {
		w.control(c)
	}
	for _, g := range d.Groups {
		w.group(g)
	}
	for _, n := range d.Nodes {
		w.node(n)
	}
	return w.String()
}

// writer builds the text of a pipeline file that will be saved in folder.
type writer struct {
	strings.Builder
	folder string
}

// line writes "key = value" if wanted is true.
func (w *writer) line(key, value string, wanted bool) {
	if wanted {
		fmt.Fprintf(w, "%s = %s\n", key, value)
	}
}

func (w *writer) format(format pixel.Format) {
	w.line("format", quote(format.String()), format != pixel.Format{})
}

func (w *writer) input(in Input) {
	if in.File == "" {
		w.line(formatKey(in.Name), "{}", true)
		return
	}

	value := quote(w.inputPath(in.File))
	extraKeys := ""
	if in.Data {
		extraKeys += ", data = true"
	}
	if in.Layer != "" {
		extraKeys += ", layer = " + quote(in.Layer)
	}
	if extraKeys != "" {
		value = "{ file = " + value + extraKeys + " }"
	}
	w.line(formatKey(in.Name), value, true)
}

func (w *writer) node(n Node) {
	w.WriteString("\n[[nodes]]\n")
	w.line("name", quote(n.Name), true)
	kernel := n.Kernel.Text
	if strings.ContainsAny(kernel, "./") {
		kernel = asPath(w.path(kernel))
	}
	w.line("kernel", quote(kernel), true)
	w.line("common", quote(w.path(n.Build.Common)), n.Build.Common != "")
	w.line("inputs", formatList(n.Inputs, Ref.quoted), n.Inputs != nil)
	w.line("mesh", quote(w.path(n.Mesh)), n.Mesh != "")
	if n.Seed != nil {
		w.line("seed", n.Seed.quoted(), true)
	}

	w.line("bypass", "true", n.Bypass)
	w.line("group", quote(n.Group), n.Group != "")
	w.line("size", quote(n.SizeText()), n.SizeText() != "")
	w.format(n.Format)
	for _, part := range plan.ShapeParts {
		extent := *n.Shape.Part(part)
		w.line(string(part), quote(extent.String()), extent != plan.Extent{})
	}
	w.count(n.Repeat)
	w.line("reset", strconv.Itoa(n.Reset), n.Reset > 0)
	w.line("define", formatList(n.Build.Defines, quote), len(n.Build.Defines) > 0)
	w.line("include", formatList(n.Build.Includes, func(folder string) string { return quote(w.path(folder)) }), len(n.Build.Includes) > 0)

	for _, e := range n.Tags {
		w.line(e.Name, quote(e.Text), true)
	}
	for _, e := range n.Bind {
		w.line("bind."+formatKey(e.Name), quote(e.Text), true)
	}
	for _, e := range n.Set {
		w.line("set."+formatKey(e.Name), w.value(e.Text), true)
	}
	for _, e := range n.Expressions {
		w.line("expressions."+formatKey(e.Name), quote(e.Text), true)
	}
	for _, track := range n.Keys {
		w.line("keys."+formatKey(track.Name), formatList(track.Keys, w.key), true)
	}
}

func (w *writer) key(k Key) string {
	ease := ""
	if k.Ease != keyframe.Linear {
		ease = ", ease = " + quote(string(k.Ease))
	}
	return fmt.Sprintf("{ frame = %d, value = %s%s }", k.Frame, w.value(k.Value.Text), ease)
}

var (
	bareKey    = regexp.MustCompile(`^[\w-]+$`)
	tomlNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,17})(\.\d+)?(e[+-]?\d{1,2})?$`)
)

func formatKey(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return quote(name)
}

// value returns a setting's text as TOML: a number or a list of numbers where possible, and otherwise a string.
func (w *writer) value(text string) string {
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		return quote("@" + w.path(path))
	}
	parts := strings.Split(text, ",")
	for _, part := range parts {
		if !tomlNumber.MatchString(part) || part == "-0" { // TOML's integer -0 would lose its sign.
			return quote(text)
		}
	}
	if len(parts) == 1 {
		return text
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func formatNumbers(values ...float64) string { return new(writer).value(FormatNumbers(values)) }

// FormatNumbers formats values as a flag takes them, with all the digits needed to read them back exactly.
func FormatNumbers(values []float64) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = strconv.FormatFloat(v, 'f', -1, 64)
		if len(parts[i]) > 18 {
			parts[i] = strconv.FormatFloat(v, 'g', -1, 64)
		}
	}
	return strings.Join(parts, ",")
}

func formatList[T any](items []T, format func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = format(item)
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

// inputPath is like path, for an input's name that may be the pattern of a sequence.
func (w *writer) inputPath(name string) string {
	if isSequence(name) {
		return w.relative(frames.Escape(files.Absolute(w.folder)), AbsoluteInput(name))
	}
	return w.path(name)
}

// relative returns path relative to folder. It leaves the path absolute if the two have no top folder in common,
// because then they will not be moved together.
func (w *writer) relative(folder, path string) string {
	top := func(path string) string { return strings.Split(path+"/", "/")[1] }

	// A ".." leads up from the target of a symbolic link, and not from the link.
	if near, _ := filepath.Rel(folder, path); !filepath.IsLocal(near) && files.Canonical(folder) != folder {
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

// AbsoluteInput makes an input's name absolute. If the name is the pattern of a sequence, per cent signs in the
// current folder's path are escaped, so that they do not become part of the pattern.
func AbsoluteInput(name string) string {
	if isSequence(name) && !filepath.IsAbs(name) {
		return string(frames.Pattern(name).From(files.Absolute(".")))
	}
	return files.Absolute(name)
}
