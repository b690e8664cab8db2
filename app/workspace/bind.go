package workspace

import (
	"cmp"
	"errors"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// Compiler builds a source, and returns the signatures of its kernels. It is called on several goroutines at once, but
// for a shader only on the goroutine that binds.
type Compiler func(*source.Source) ([]signature.Kernel, error)

// InvalidValuePolicy says what happens to a stored value or a flag that does not fit its kernel.
type InvalidValuePolicy int

const (
	// RefuseInvalid makes any such value an error.
	RefuseInvalid InvalidValuePolicy = iota
	// ClampToLimits replaces a stored value that is past a @limit by the limit, so that the pipeline opens in a window.
	ClampToLimits
	// DropInvalid clamps too, and drops any other value that does not fit. It is for kernels that the user has edited since.
	DropInvalid
)

// BindOptions are the choices for Bind.
type BindOptions struct {
	Compile Compiler
	Invalid InvalidValuePolicy
	// Placeholder makes the picture for an input that a kernel needs and the workspace lacks. It may be nil.
	Placeholder func(input int) *pixel.Image
}

// Bind makes a loaded workspace ready to plan. It binds the kernels, and resolves the wires between the nodes.
func (w *Workspace) Bind(options BindOptions) error {
	if err := w.BindKernels(options.Compile, options.Invalid); err != nil {
		return err
	}
	if options.Placeholder != nil {
		for _, n := range w.Nodes {
			for len(w.Inputs) < n.Kernel.Inputs() {
				w.Inputs = append(w.Inputs, Input{Name: "a pattern", Picture: options.Placeholder(len(w.Inputs))})
			}
		}
	}

	// A render leaves the wires implicit if it can.
	if w.purpose == ForRender && !slices.ContainsFunc(w.Nodes, (*Node).needsExplicitGraph) {
		return nil
	}
	if err := w.makeExplicit(); err != nil {
		return err
	}
	if w.purpose == ForWindow || w.purpose == ForPreview { // The user may be halfway through an edit.
		return nil
	}
	return w.checkSubPipelineInputs()
}

// BindKernels is the first half of Bind. It gives each node its kernel and its values: first as the pipeline file says, and
// then as the flags say.
func (w *Workspace) BindKernels(compile Compiler, invalid InvalidValuePolicy) error {
	for _, n := range w.Nodes {
		n.kernelName = n.Entry
		n.addOverridesFromSpec()
	}
	// An --init decides which kernels of a file are candidates, so it comes before the entry is chosen.
	if err := addKernelOverrides(initTag, w.Requested.Flags.Inits, w.nodesToBind); err != nil {
		return err
	}

	kernels := make([][]signature.Kernel, len(w.Nodes))
	builds := w.buildNodes(compile)
	for i, built := range builds {
		n := w.Nodes[i]
		err := built.err
		if err == nil && n.Pipeline != nil {
			n.kernelName = built.pipelineKernel.Name
		} else if err == nil {
			n.Source = built.Source
			n.Shader = built.Shader
			kernels[i] = built.Kernels
			err = w.chooseEntry(n, kernels[i])
		}
		if err != nil {
			return AtPlace(n.Spec.Kernel.Place, err)
		}
	}

	// The other flags may address a node by its kernel's name, which is known only now.
	w.addressFields(kernels)
	if err := w.addFlagOverrides(); err != nil {
		return err
	}
	for i, n := range w.Nodes {
		kernel := builds[i].pipelineKernel
		if kernel == nil {
			var err error
			kernel, err = binding.Bind(n.Source.Name(), kernels[i], n.kernelName, n.overrides...)
			if err != nil {
				return Refused(n, kernels[i], n.kernelName, n.locate(err))
			}
		}
		n.setKernel(kernel)
		if err := n.applySpec(invalid); err != nil && invalid != DropInvalid {
			return err
		}
	}

	if err := w.assignMeshes(invalid); err != nil {
		return err
	}
	if err := w.checkOverridesApply(); err != nil && invalid != DropInvalid {
		return err
	}
	if err := w.loadPublished(invalid); err != nil {
		return err
	}
	for _, setting := range w.Requested.Flags.Sets {
		if err := w.Set(setting); err != nil && invalid != DropInvalid {
			return err
		}
	}
	return nil
}

// chooseEntry finds the node's kernel among those of its source. If there are several and the ref names none, a render
// refuses, and a window takes the first and offers the others.
func (w *Workspace) chooseEntry(n *Node, kernels []signature.Kernel) error {
	entries := binding.Entries(kernels)
	if w.purpose == ForWindow && len(entries) > 1 && n.initOverride() == "" {
		n.Entry = cmp.Or(n.Entry, entries[0])
	}
	entry, err := binding.Entry(n.Source.Name(), kernels, n.Entry, n.initOverride())
	if err != nil {
		return err
	}
	n.kernelName = entry.Name
	return nil
}

// locate says where a binding error comes from. A mistake in a flag becomes a UsageError. An error that has no place in the
// pipeline file gets the node's place.
func (n *Node) locate(err error) error {
	tagErr, isTagErr := errors.AsType[*signature.TagError](err)
	switch {
	case !isTagErr || tagErr.Tag.By == signature.Annotation:
		return AtPlace(n.Spec.Place, err)
	case tagErr.Tag.By == signature.Flag:
		return UsageError{err}
	}
	return err
}

// applySpec gives a bound node its values and keyframes from the pipeline file, and its tables.
func (n *Node) applySpec(invalid InvalidValuePolicy) error {
	statePlace := cmp.Or(n.Spec.Places["seed"], n.Spec.Places["reset"])
	if statePlace != "" && !n.HasState() && invalid != DropInvalid {
		return AtPlace(statePlace, errors.New(`the node has no feedback or state; name "previous" among its inputs`))
	}
	if err := n.checkExpressions(); err != nil && invalid != DropInvalid {
		return err
	}

	for _, entry := range n.Spec.Set {
		err := n.setByName(entry.Name, entry.Text, n.Spec.Folder)
		if errors.Is(err, errNoSuchSetting) {
			err = noSuchControl(entry.Name, n)
		}
		if past, ok := errors.AsType[*binding.LimitError](err); ok && invalid != RefuseInvalid {
			n.SetControl(n.controlIndex(entry.Name), past.Nearest)
			n.noteClampedValue(entry.Place, past)
		} else if err != nil && invalid != DropInvalid {
			return AtPlace(entry.Place, err)
		}
	}
	for _, table := range n.tables {
		if err := n.setByName(table.Name, table.Text, ""); err != nil {
			return AtPlace(table.Place, err)
		}
	}
	for _, track := range n.Spec.Keys {
		if err := n.applyTrack(track, invalid); err != nil {
			return err
		}
	}
	return nil
}

// applyTrack parses one control's keyframes. A value that is clamped is changed in the track too, since the track is saved.
func (n *Node) applyTrack(track pipelinefile.Track, invalid InvalidValuePolicy) error {
	control := n.controlIndex(track.Name)
	if control < 0 {
		return AtPlace(track.Place, noSuchControl(track.Name, n))
	}
	for i, key := range track.Keys {
		values, err := n.Kernel.Controls[control].Parse(key.Value.Text)
		if past, ok := errors.AsType[*binding.LimitError](err); ok && invalid != RefuseInvalid {
			values = past.Nearest
			n.noteClampedValue(key.Value.Place, past)
			track.Keys[i].Value.Text = pipelinefile.FormatNumbers(values)
		} else if err != nil {
			return AtPlace(key.Value.Place, err)
		}
		n.tracks[track.Name] = append(n.tracks[track.Name], keyframe.Key{Frame: key.Frame, Value: values, Ease: key.Ease})
	}
	return nil
}
