package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/shadertoy"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
)

// IsPipelineFile reports whether a file describes a whole graph. That is a pipeline file, or an export of Shadertoy's.
func IsPipelineFile(path string) bool {
	return pipelinefile.HasExtension(path) || shadertoy.IsExport(path)
}

// shadertoyPipeline is an export of Shadertoy's as a pipeline, whose nodes read their code from the export.
type shadertoyPipeline struct {
	pipelinefile.Document
	path     string
	export   *shadertoy.Export
	notes    []string
	pictures []shadertoyPicture
}

// shadertoyPicture is a texture, a video or the webcam.
type shadertoyPicture struct {
	pipelinefile.Input
	channel shadertoy.Channel // The first channel that reads the picture.
}

// readShadertoyPipeline reads an export. The options decide which channels the code reaches.
func readShadertoyPipeline(path string, options source.Options) (*shadertoyPipeline, error) {
	export, err := shadertoy.Read(path)
	if err != nil {
		return nil, err
	}
	t := &shadertoyPipeline{path: path, export: export, notes: export.Notes}
	t.Size = DefaultSize // Otherwise a node would take the size of its texture.
	for i := range export.Passes {
		if err := t.addNode(i, options); err != nil {
			return nil, err
		}
	}

	// -i replaces the inputs in order, so those that lack a file come first.
	for _, lacksFile := range []bool{true, false} {
		for _, picture := range t.pictures {
			if lacksFile == (picture.File == "") {
				t.Inputs = append(t.Inputs, picture.Input)
			}
		}
	}
	return t, nil
}

// addNode adds the node for the pass with an index.
func (t *shadertoyPipeline) addNode(index int, options source.Options) error {
	pass := t.export.Passes[index]
	node := pipelinefile.Node{Name: pass.Name(), Place: t.path + ": " + pass.Title}
	node.Kernel.Text = shadertoy.MemberPath(t.path, pass.File())
	if t.export.Common != "" {
		node.Build.Common = shadertoy.MemberPath(t.path, shadertoy.CommonFile)
	}
	if index < len(t.export.Passes)-1 {
		node.Format = pixel.RGBA32F
	}

	options.Common = node.Build.Common
	isUsed := channelsInUse(node.Kernel.Text, pass.Code, options)
	var wires []pipelinefile.Ref
	for number, channel := range pass.Channels {
		name := fmt.Sprint("iChannel", number)
		place := fmt.Sprintf("%s: %s of %s", t.path, name, pass.Title)
		if !isUsed(name) {
			continue
		}
		wire, err := t.wireOf(channel, index, place)
		if err != nil {
			return err
		}
		if wire.Name == "" {
			node.Bind = append(node.Bind, pipelinefile.Entry{Name: name, Text: string(binding.PictureFile), Place: place})
			continue
		}
		wires = append(wires, make([]pipelinefile.Ref, number-len(wires))...)
		wires = append(wires, wire)
		node.Set = append(node.Set, pipelinefile.Entry{Name: name + "_sampler", Text: samplerOf(channel), Place: place})
		t.noteDifferences(channel, place)
	}
	node.Inputs = withoutGaps(wires)
	t.Nodes = append(t.Nodes, node)
	return nil
}

// channelsInUse returns a test for whether a pass reaches the channel with a name. If the pass does not compile, a channel counts
// as used if the code mentions it, and the error is left to the build.
func channelsInUse(path, code string, options source.Options) func(name string) bool {
	var program *shader.Program
	src, _, err := LoadKernel(path, options)
	if err == nil {
		program, err = shader.Compile(src)
	}
	if err != nil {
		return func(name string) bool { return strings.Contains(code, name) }
	}
	return func(name string) bool {
		return slices.ContainsFunc(program.Uniforms, func(u shader.Uniform) bool { return u.Name == name })
	}
}

// wireOf returns the picture that a channel of the pass with an index reads. A ref without a name stands for black.
func (t *shadertoyPipeline) wireOf(channel shadertoy.Channel, reader int, place string) (pipelinefile.Ref, error) {
	wire := pipelinefile.Ref{Place: place}
	switch channel.Kind {
	case shadertoy.Empty:
	case shadertoy.Keyboard:
		t.notes = append(t.notes, place+" is the keyboard, and gets a black picture, as if no key were pressed")
	case shadertoy.Buffer:
		wire.Name = t.export.Passes[channel.Pass].Name()
		wire.Previous = channel.Pass >= reader
	case shadertoy.Texture, shadertoy.Video, shadertoy.Webcam:
		wire.Name = t.inputFor(channel, place)
	default:
		return wire, fmt.Errorf("%s is of the type %q; a channel can be a buffer, a texture, a video, the webcam or the keyboard", place, channel.Kind)
	}
	return wire, nil
}

// inputFor returns the name of the input that holds a channel's picture, and adds that input if it is new.
func (t *shadertoyPipeline) inputFor(channel shadertoy.Channel, place string) string {
	sameKind := 0
	for _, known := range t.pictures {
		if known.channel.Kind != channel.Kind {
			continue
		}
		if known.channel.File == channel.File {
			return known.Name
		}
		sameKind++
	}

	input := pipelinefile.Input{Name: fmt.Sprint(channel.Kind, sameKind+1), Place: place}
	folder := files.Dir(t.path)
	path := filepath.Join(folder, channel.File)
	staysInFolder := filepath.Dir(files.Canonical(path)) == files.Canonical(folder)
	if files.Exists(path) && !files.IsSpecial(path) && staysInFolder {
		input.File = path
	}
	t.pictures = append(t.pictures, shadertoyPicture{input, channel})
	return input.Name
}

func samplerOf(channel shadertoy.Channel) string {
	filter := "linear"
	if channel.Nearest {
		filter = "nearest"
	}
	if channel.Repeat {
		return filter + ",repeat"
	}
	return filter + ",clamp_to_edge"
}

// noteDifferences notes the settings of a channel's sampler that are not followed.
func (t *shadertoyPipeline) noteDifferences(channel shadertoy.Channel, place string) {
	if channel.Mipmap {
		t.notes = append(t.notes, place+" asks for mipmaps, and is filtered linearly without them")
	}
	if channel.UpsideDown {
		t.notes = append(t.notes, place+" has vflip off, but is read as with vflip on; to match Shadertoy, give it the picture upside down")
	}
	if channel.DecodeSRGB {
		t.notes = append(t.notes, place+" asks for sRGB to be decoded, but gets the file's values as they are")
	}
}

// withoutGaps fills the places of the channels that read nothing, because channel N is input N+1. It repeats a picture of this
// frame if there is one, since that costs nothing.
func withoutGaps(wires []pipelinefile.Ref) []pipelinefile.Ref {
	var filler pipelinefile.Ref
	for _, wire := range wires {
		if wire.Name != "" && (filler.Name == "" || filler.Previous) {
			filler = wire
		}
	}
	filled := []pipelinefile.Ref{}
	for _, wire := range wires {
		filled = append(filled, cmp.Or(wire, filler))
	}
	return filled
}

// missingPictures describes each input that has no file, in the order of the inputs.
func (t *shadertoyPipeline) missingPictures() (missing []string) {
	for _, picture := range t.pictures {
		switch {
		case picture.File != "":
		case picture.channel.File == "":
			missing = append(missing, fmt.Sprintf("%s is a %s", picture.Place, picture.channel.Kind))
		default:
			missing = append(missing, fmt.Sprintf("%s is the %s %s, which is not beside the export", picture.Place, picture.channel.Kind, picture.channel.File))
		}
	}
	return missing
}

// readExport is readFile for an export of Shadertoy's. A window shows the sample picture in place of a picture that is missing.
func (o LoadRequest) readExport() (file *pipelinefile.Document, notes []string, err error) {
	t, err := readShadertoyPipeline(o.File, source.Options{Defines: o.Defines, Includes: o.Includes, Unsaved: o.Unsaved})
	if err != nil {
		return nil, nil, err
	}

	missing := t.missingPictures()
	if len(o.Inputs) < len(missing) && o.Purpose == ForRender {
		return nil, nil, fmt.Errorf("%s needs %d picture(s), each with -i FILE, in this order:\n  %s", o.File, len(missing), strings.Join(missing, "\n  "))
	}
	for i := len(o.Inputs); i < len(missing); i++ {
		t.Inputs[i].File = samplePath(samplePicture)
		if o.Purpose == ForWindow {
			t.notes = append(t.notes, fmt.Sprintf("%s; the input %s holds the sample picture in its place", missing[i], t.Inputs[i].Name))
		}
	}
	return &t.Document, t.notes, nil
}
