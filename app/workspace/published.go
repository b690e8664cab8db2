package workspace

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/arithmetic"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/signature"
)

// A pipeline's published controls belong to Workspace.Published, a node that is in no graph and never runs. So they are set,
// keyed and undone like the controls of any node. Other controls follow them through expressions.

const publishedLabel = "the pipeline"

func (w *Workspace) publishedParams() (params []signature.Param) {
	for _, c := range w.controls {
		params = append(params, c.Param)
	}
	return params
}

// bindPublished makes the published controls from their descriptions. A control that was there before keeps its value.
func (w *Workspace) bindPublished() error {
	kernel, err := binding.ForPipeline(publishedLabel, nil, nil, w.publishedParams())
	if err != nil {
		return err
	}
	w.Published.kernelName = publishedLabel
	w.Published.setKernel(kernel)
	return nil
}

// loadPublished gives the published controls their values and keyframes from the file.
func (w *Workspace) loadPublished(invalid InvalidValuePolicy) error {
	if err := w.bindPublished(); err != nil {
		return err
	}
	for _, c := range w.controls {
		if c.Keys != nil {
			w.Published.Spec.Keys = append(w.Published.Spec.Keys, pipelinefile.Track{Name: c.Name, Place: c.Place, Keys: c.Keys})
		}
	}
	return w.Published.applySpec(invalid)
}

// setsPublished reports whether a --set is for a published control, which outranks the nodes' controls of that name.
func (w *Workspace) setsPublished(s nodeflag.Setting) bool {
	return s.Node == "" && slices.ContainsFunc(w.controls, func(c pipelinefile.PublishedControl) bool { return c.Name == s.Arg })
}

// publishedToFile returns the descriptions of the published controls, with their present values and keyframes.
func (w *Workspace) publishedToFile() []pipelinefile.PublishedControl {
	controls := slices.Clone(w.controls)
	tracks := w.Published.tracksToFile()
	for i := range controls {
		c := &controls[i]
		c.Keys = nil
		if at := slices.IndexFunc(tracks, func(t pipelinefile.Track) bool { return t.Name == c.Name }); at >= 0 {
			c.Keys = tracks[at].Keys
		} else if w.Published.chosen[c.Name] {
			value := formatValues(w.Published.Kernel.Controls[i], w.Published.Values[i])
			*c, _ = c.WithKey("value", value)
		}
	}
	return controls
}

// Publish adds a published control that looks like a node's control and has its value and keyframes, and makes the node's
// control follow it.
func (w *Workspace) Publish(n *Node, control int) error {
	c := n.Kernel.Controls[control]
	name, err := w.addPublished(c, n.Values[control])
	if err != nil {
		return err
	}
	w.Published.SetKeys(len(w.controls)-1, n.Keys(control), w.Frame)
	return n.SetExpression(control, name)
}

// PublishCount adds a published control for a number of rounds, and returns a count that follows it.
func (w *Workspace) PublishCount(rounds int) (pipelinefile.RepeatCount, error) {
	const usualMost = 50
	c := binding.Control{Name: "repeats", Type: signature.Type{Base: "int", Width: 1}, Min: 1, Max: float64(max(usualMost, rounds))}
	name, err := w.addPublished(c, []float64{float64(max(rounds, 1))})
	return pipelinefile.RepeatCount{Expression: pipelinefile.Entry{Text: name}}, err
}

// addPublished describes a new published control after a model, and returns its name.
func (w *Workspace) addPublished(model binding.Control, values []float64) (name string, err error) {
	stem := strings.NewReplacer(".", "_", "[", "_", "]", "").Replace(model.Name)
	if arithmetic.QuoteWord(stem) != stem {
		stem = "control"
	}
	name = stem
	for number := 2; w.checkPublishedName(name) != nil; number++ {
		name = fmt.Sprint(stem, number)
	}

	param := signature.Param{Name: name, Type: model.Type, Notes: model.Annotations(formatValues(model, values))}
	w.controls = append(slices.Clip(w.controls), pipelinefile.PublishedControl{Param: param})
	return name, w.bindPublished()
}

// checkPublishedName refuses a name that is not valid, or that an expression already uses for something else.
func (w *Workspace) checkPublishedName(name string) error {
	if err := pipelinefile.CheckControlName(name); err != nil {
		return err
	}
	taken := w.Published.controlIndex(name) >= 0
	w.changeExpressions(func(text string) string {
		taken = taken || arithmetic.HasVariable(text, isPublishedVariable(name))
		return text
	})
	if taken {
		return fmt.Errorf("the name %q is taken by a published control or used in an expression", name)
	}
	return nil
}

// PublishedKey returns the text of a key in a published control's description, such as its range.
func (w *Workspace) PublishedKey(control int, key string) string { return w.controls[control].Key(key) }

// SetPublishedKey changes a key in a published control's description. The control keeps its value as nearly as it can.
func (w *Workspace) SetPublishedKey(control int, key, text string) error {
	described, err := w.controls[control].WithKey(key, text)
	if err != nil {
		return err
	}
	return w.redescribePublished(control, described)
}

// RenamePublished gives a published control another name. Expressions follow.
func (w *Workspace) RenamePublished(control int, name string) error {
	if err := w.checkPublishedName(name); err != nil {
		return err
	}
	described := w.controls[control]
	old := described.Name
	described.Name = name
	if err := w.redescribePublished(control, described); err != nil {
		return err
	}
	w.renameVariables(func(first, rest string) string {
		if isPublishedVariable(old)(first, rest) {
			return name
		}
		return first
	})
	return nil
}

// redescribePublished replaces a published control's description, unless the new one is wrong or does not suit the keyframes.
func (w *Workspace) redescribePublished(control int, described pipelinefile.PublishedControl) error {
	described, _ = described.WithKey("value", "")
	kernel, err := binding.ForPipeline(publishedLabel, nil, nil, []signature.Param{described.Param})
	if err != nil {
		return err
	}
	c := kernel.Controls[0]
	keys := w.Published.Keys(control)
	for _, key := range keys {
		if _, err := c.Parse(pipelinefile.FormatNumbers(key.Value)); err != nil || len(key.Value) != c.Type.Width {
			return fmt.Errorf("the keyframe of %s at frame %d would no longer fit; change or delete it first", c.Name, key.Frame)
		}
	}

	present := w.Published.Values[control]
	values := make([]float64, c.Type.Width)
	for i := range values {
		values[i] = present[min(i, len(present)-1)]
	}
	w.controls = slices.Clone(w.controls)
	w.controls[control], _ = described.WithKey("value", formatValues(c, c.Clamp(values)))
	if err := w.bindPublished(); err != nil {
		return err
	}
	w.Published.SetKeys(control, keys, w.Frame)
	return nil
}

// Unpublish removes a published control. The controls that have followed it keep their present values, and so do the counts
// that are just its name.
func (w *Workspace) Unpublish(control int) error {
	name := w.controls[control].Name
	w.changeCounts(func(count *pipelinefile.RepeatCount) {
		if count.Expression.Text == name {
			*count = pipelinefile.RepeatCount{Number: int(min(max(w.Published.Values[control][0], 1), maxRounds))}
		}
	})
	w.freezeExpressions(isPublishedVariable(name))
	w.controls = slices.Delete(slices.Clone(w.controls), control, control+1)
	return w.bindPublished()
}
