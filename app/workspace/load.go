package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/shadertoy"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/mesh/meshfile"
	"example.com/kernelscope/internal/sys/files"
)

// LoadPurpose is what a workspace is loaded for.
type LoadPurpose int

const (
	// ForRender is for the commands without a window.
	ForRender LoadPurpose = iota
	// ForWindow makes a graph that can be edited, and results that keep the kernels' own values.
	ForWindow
	// ForPreview makes a graph like ForWindow's, with results that are ready to draw.
	ForPreview
	// ForInspection is like ForRender, for a pipeline that will not run.
	ForInspection

	// forSubPipeline is for a pipeline that is a node of another, whose wires supply its inputs.
	forSubPipeline
)

// LoadRequest is everything that a workspace is loaded from, apart from the files that it names.
type LoadRequest struct {
	Pipeline
	Purpose LoadPurpose
	Text    string            // If it is set, it is read in place of the pipeline's file.
	Unsaved map[string]string // Texts that are read in place of source files, as in source.Options.
	LastID  int               // The nodes get IDs above this one.
}

// Load reads the pipeline file and the kernels' sources. It neither reads the input pictures nor builds anything.
func Load(origin LoadRequest) (*Workspace, error) {
	origin.Pipeline = origin.withExportAsFile()
	file, notes, err := origin.readFile()
	if err != nil {
		return nil, err
	}
	w := newWorkspace(origin, file)
	w.notes = notes
	if err := w.addGraph(file); err != nil {
		return nil, err
	}
	return w, nil
}

// addGraph adds the inputs and the nodes of the file and of the flags, and reads the nodes' sources.
func (w *Workspace) addGraph(file *pipelinefile.Document) error {
	if err := w.addInputs(file.Inputs); err != nil {
		return err
	}
	for _, spec := range file.Nodes {
		w.AddNode(spec.Kernel.Text).Spec = spec
	}
	for _, ref := range w.Requested.Kernels {
		w.AddNode(ref)
	}

	for _, n := range w.Nodes {
		if err := w.loadSource(n); err != nil {
			return AtPlace(n.Spec.Kernel.Place, err)
		}
		if err := n.checkSubPipelineKeys(); err != nil {
			return err
		}
	}
	w.assignTables()
	return w.readGivenMeshes()
}

// loadSource reads a node's kernel or its sub-pipeline.
func (w *Workspace) loadSource(n *Node) (err error) {
	request := w.SubPipelineRequest(n)
	if request == nil {
		n.Source, n.Entry, err = LoadKernel(n.Ref, w.BuildOptions(n))
		return err
	}
	loaded, err := request.Load()
	n.Source = loaded.Source
	n.setPipeline(loaded.Pipeline)
	return err
}

// readFile returns an empty document for a pipeline that is made of flags alone.
func (o LoadRequest) readFile() (file *pipelinefile.Document, notes []string, err error) {
	if err := o.checkBuildFlags(); err != nil {
		return nil, nil, err
	}
	switch {
	case o.Text != "":
		file, err = pipelinefile.Parse("the restored pipeline", []byte(o.Text))
	case o.File == "":
		file = new(pipelinefile.Document)
	case shadertoy.IsExport(o.File):
		return o.readExport()
	default:
		file, err = pipelinefile.Read(o.File)
	}
	return file, nil, err
}

// newWorkspace takes each setting from its flag, or else from the file.
func newWorkspace(origin LoadRequest, file *pipelinefile.Document) *Workspace {
	p := origin.Pipeline
	w := &Workspace{
		Graph:     Graph{lastID: origin.LastID, outputs: file.Outputs, Groups: file.Groups},
		Published: new(Node),
		controls:  file.Controls,
		FPS:       cmp.Or(p.FPS, file.FPS),
		Length:    cmp.Or(p.Length, file.Frames),
		Size:      cmp.Or(p.Size, file.Size),
		Format:    cmp.Or(p.Format, file.Format, pixel.RGBA32F),
		Requested: p,
		Shaders:   ShaderPolicy{API: p.Shaders},
		purpose:   origin.Purpose,
		build:     source.Options{Defines: p.Defines, Includes: p.Includes, Unguarded: p.Unguarded, Unsaved: origin.Unsaved},
		transfer:  cmp.Or(p.Transfer, file.Transfer),
		unclamped: p.Unclamped || file.Unclamped,
	}
	w.loadCamera(file)
	mouse := file.Mouse
	if p.Mouse != nil {
		mouse = p.Mouse
	}
	if mouse != nil { // The button was pressed there, and may have been released since.
		w.SetMouse(mouse[0], mouse[1], true)
		w.SetMouse(mouse[0], mouse[1], mouse[2] != 0)
	}

	if origin.Purpose == ForWindow {
		w.chosenFPS = w.FPS
		w.FPS = cmp.Or(w.FPS, DefaultFPS)
		// The last pipeline's file is the viewer's own, and an export is no pipeline file, so saving must ask for a name.
		if p.File != userfiles.LastPipeline() && !shadertoy.IsExport(p.File) {
			w.File = p.File
		}
	}
	return w
}

// BuildOptions returns the macros and include folders for a node: the command line's and the pipeline file's together.
func (w *Workspace) BuildOptions(n *Node) source.Options {
	return source.Options{
		Defines:   slices.Concat(n.Spec.Build.Defines, w.build.Defines),
		Includes:  slices.Concat(w.build.Includes, n.Spec.Build.Includes),
		Common:    n.Spec.Build.Common,
		Unsaved:   w.build.Unsaved,
		Unguarded: w.build.Unguarded,
	}
}

// addInputs adds the inputs that the pipeline file declares, and replaces their files by those given with -i.
func (w *Workspace) addInputs(declared []pipelinefile.Input) error {
	given := w.Requested.PicturePaths()
	if len(given) > len(declared) && len(declared) > 0 && len(w.Requested.Kernels) == 0 {
		return UsageError{fmt.Errorf("%d inputs were given, and %s has %d for them to replace", len(given), w.Requested.File, len(declared))}
	}
	for _, in := range declared {
		w.Inputs = append(w.Inputs, Input{Name: in.File, IsData: in.Data, Layer: in.Layer, Place: in.Place})
		w.InputNames = append(w.InputNames, in.Name)
	}
	for i, path := range given {
		if i == len(w.Inputs) {
			w.Inputs = append(w.Inputs, Input{})
		}
		w.Inputs[i].Name = path
		w.Inputs[i].Place = ""
	}

	for _, in := range w.Inputs {
		if meshfile.HasExtension(in.Name) {
			return fmt.Errorf(`%s: a mesh is not a picture; name it in the node that it seeds, with mesh = "FILE"`, in.Place)
		}
		if in.Name == "" && in.Place != "" && w.purpose != forSubPipeline {
			return fmt.Errorf("%s: it has no file; name one there, or give one with -i", in.Place)
		}
	}
	return w.applyInputFlags()
}

// applyInputFlags applies --data and --layer.
func (w *Workspace) applyInputFlags() error {
	const advice = "give its number from 1, or its name as after -i"
	for _, name := range w.Requested.Data {
		i := w.findInput(name)
		if i < 0 {
			return UsageError{fmt.Errorf("--data %s: there is no such input; %s", name, advice)}
		}
		w.Inputs[i].IsData = true
	}
	for _, layer := range w.Requested.Layers {
		i := w.findInput(layer.Input)
		if i < 0 {
			return UsageError{fmt.Errorf("%s: there is no input %s; %s", layer.Place, layer.Input, advice)}
		}
		w.Inputs[i].Layer = layer.Name
	}
	return nil
}

// findInput looks an input up by its file, then by its number from 1, then by its name in the pipeline file. It returns -1
// if there is no such input.
func (w *Workspace) findInput(name string) int {
	if i := slices.IndexFunc(w.Inputs, func(in Input) bool { return in.Name == name }); i >= 0 {
		return i
	}
	number, err := strconv.Atoi(name)
	if err != nil {
		return slices.Index(w.InputNames, name)
	}
	if number < 1 || number > len(w.Inputs) {
		return -1
	}
	return number - 1
}

// MoveSource points the origin's kernels in the file with that SourceKey at another file, and reports whether there are
// any. It is for a workspace that is not bound. A pipeline file on disk is left as it is.
func (o *LoadRequest) MoveSource(key, path string) (moved bool) {
	move := func(ref *string) {
		if refersToFile(*ref, key) {
			*ref = refInFile(*ref, files.Absolute(path))
			moved = true
		}
	}

	o.Kernels = slices.Clone(o.Kernels)
	for i := range o.Kernels {
		move(&o.Kernels[i])
	}
	if o.Text == "" {
		return moved
	}
	if file, _, err := o.readFile(); err == nil {
		for i := range file.Nodes {
			move(&file.Nodes[i].Kernel.Text)
		}
		o.Text = file.Text("")
	}
	return moved
}

// FilesRead lists the files that the workspace may read, apart from its input pictures, so that no output overwrites them.
// Any value may name a list's file, so the list also holds texts that name no file. A file that only a @default names
// is listed once the workspace is bound.
func (w *Workspace) FilesRead() []string {
	paths := []string{w.Requested.File}
	for _, given := range w.givenMeshes {
		paths = append(paths, given.path)
	}
	for _, n := range w.AllNodes() {
		paths = append(paths, n.Source.Depends...)
		paths = append(paths, n.optionFiles()...)
		paths = append(paths, n.Spec.Mesh)
		for _, entry := range slices.Concat(n.Spec.Set, n.tables) {
			path := strings.TrimPrefix(entry.Text, "@")
			paths = append(paths, path, files.Join(n.Spec.Folder, path))
		}
	}
	for _, setting := range w.Requested.Flags.Sets {
		paths = append(paths, strings.TrimPrefix(setting.Value, "@"))
	}
	return paths
}
