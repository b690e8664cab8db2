package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/lang/signature"
)

// An override is an annotation that comes from a flag or a pipeline file, and not from the kernel's source.

// The annotations that can be overridden.
const (
	bindTag = "bind"
	drawTag = "draw"
	initTag = "init"
)

// addOverride adds an override for one argument, or with an empty param for the whole kernel.
func (n *Node) addOverride(param string, tag signature.Tag) {
	tag.Text = strings.TrimSpace(tag.Text)
	n.overrides = append(slices.Clip(n.overrides), binding.Override{Param: param, Tag: tag})
}

func (n *Node) addOverridesFromSpec() {
	for _, entry := range n.Spec.Tags {
		n.addOverride("", signature.Tag{Name: entry.Name, Text: entry.Text, Place: entry.Place, By: signature.Pipeline})
	}
	for _, entry := range n.Spec.Bind {
		n.addOverride(entry.Name, signature.Tag{Name: bindTag, Text: entry.Text, Place: entry.Place, By: signature.Pipeline})
	}
	for _, entry := range slices.Concat(n.Spec.Set, n.tables) {
		n.addOverride(entry.Name, signature.Tag{Name: binding.ValueTag, Place: entry.Place, By: signature.Pipeline})
	}
}

// initOverride returns the kernel that the last init override names, or an empty string.
func (n *Node) initOverride() (kernel string) {
	for _, override := range n.overrides {
		if override.Tag.Name == initTag {
			kernel = override.Tag.Text
		}
	}
	return kernel
}

// addFlagOverrides applies --draw, --bind and the launch flags, and tells the binder which arguments --set gives a value.
func (w *Workspace) addFlagOverrides() error {
	flags := w.Requested.Flags
	drawErr := addKernelOverrides(drawTag, flags.Draws, w.addressedNodes)
	bindErr := addKernelOverrides(bindTag, flags.Binds, w.nodesToBind)
	setErr := addKernelOverrides(binding.ValueTag, slices.DeleteFunc(slices.Clone(flags.Sets), w.setsPublished), w.nodesToBind)
	return cmp.Or(drawErr, bindErr, setErr, w.applyLaunchFlags())
}

// addKernelOverrides turns each setting into an override of the nodes that nodesFor chooses.
func addKernelOverrides(tag string, settings []nodeflag.Setting, nodesFor func(nodeflag.NodeSelector) ([]*Node, error)) error {
	for _, s := range settings {
		nodes, err := nodesFor(s.NodeSelector)
		if err != nil {
			return err
		}
		for _, n := range nodes {
			if n.Pipeline != nil && (tag == bindTag || tag == initTag || tag == drawTag && s.Node != "") {
				return UsageError{s.Wrap(n.notAKernel())}
			}
			n.addOverride(s.Arg, signature.Tag{Name: tag, Text: s.Value, Place: s.Place, By: signature.Flag})
		}
	}
	return nil
}

func (w *Workspace) applyLaunchFlags() error {
	for _, launch := range w.Requested.Flags.Launches {
		nodes, err := w.nodesToBind(launch.NodeSelector)
		if err != nil {
			return err
		}
		for _, n := range nodes {
			if n.Pipeline != nil {
				return UsageError{launch.Wrap(n.notAKernel())}
			}
			*n.Spec.Shape.Part(launch.Part) = launch.Extent
			n.Spec.Shape.Place = ""
		}
	}
	return nil
}

// checkOverridesApply refuses a binding or a drawing style that none of the addressed nodes can use.
func (w *Workspace) checkOverridesApply() error {
	applies := map[string]bool{} // By the place of the flag or the entry.
	for _, n := range w.Nodes {
		for _, override := range n.overrides {
			hasArgument := slices.Contains(n.Kernel.Params(), override.Param)
			if hasArgument || override.Tag.Name == drawTag && n.DrawsGeometry() && n.Pipeline == nil {
				applies[override.Tag.Place] = true
			}
		}
	}

	for _, n := range w.Nodes {
		for _, override := range n.overrides {
			var err error
			switch {
			case applies[override.Tag.Place]:
			case override.Tag.Name == bindTag:
				err = fmt.Errorf("there is no argument %q; %s has %s", override.Param, n.Kernel.Name, strings.Join(n.Kernel.Params(), ", "))
			case override.Tag.Name == drawTag:
				err = fmt.Errorf("%s has no geometry to draw", n.Kernel.Name)
			}
			if err != nil {
				return n.locate(override.Tag.Wrap(err))
			}
		}
	}
	return nil
}
