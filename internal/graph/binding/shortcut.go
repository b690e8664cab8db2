package binding

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"example.com/kernelscope/internal/lang/signature"
)

// shortcut is a single kernel that does the work of all a node's passes while a control is within a range.
type shortcut struct {
	control   int
	low, high float64
	node      *Node
}

var shortcutText = regexp.MustCompile(`^(\w+)\s+(\w+)\s+(\S+)\s+(\S+)$`)

// shortcutKernels returns the names of the kernels that k's shortcuts run.
func shortcutKernels(k signature.Kernel) (names []string) {
	for _, tag := range k.Notes.All("shortcut") {
		if m := shortcutText.FindStringSubmatch(tag.Text); m != nil {
			names = append(names, m[1])
		}
	}
	return names
}

// For returns the node to run for the given values of its controls: the first shortcut that suits them, or else the
// node itself. It returns the same pointer for as long as the choice is the same.
func (n *Node) For(values [][]float64) *Node {
	for _, s := range n.shortcuts {
		if value := values[s.control][0]; value >= s.low && value <= s.high {
			return s.node
		}
	}
	return n
}

// bindShortcuts binds the kernels that @shortcut names, after the rest of the node. A node gets no shortcut if the user
// has overridden a role, if the program lacks the kernel, or if the device cannot launch it.
func (n *Node) bindShortcuts(kernels []signature.Kernel, entry signature.Kernel, overrides []Override) {
	rebound := slices.ContainsFunc(n.Passes, func(p Pass) bool {
		return slices.ContainsFunc(p.Args, func(a Arg) bool { return a.tag != nil && a.tag.By != signature.Annotation })
	})
	if rebound {
		return
	}
	for _, tag := range entry.Notes.All("shortcut") {
		if err := n.readShortcut(kernels, tag.Text, overrides); err != nil {
			n.Warnings = append(n.Warnings, fmt.Sprintf("%s: @shortcut is ignored: %v", tag.Place, err))
		}
	}
}

func (n *Node) readShortcut(kernels []signature.Kernel, text string, overrides []Override) error {
	m := shortcutText.FindStringSubmatch(text)
	if m == nil {
		return fmt.Errorf("%q is not KERNEL CONTROL LOW HIGH", text)
	}
	low, lowErr := strconv.ParseFloat(m[3], 64)
	high, highErr := strconv.ParseFloat(m[4], 64)
	control := n.controlIndex(m[2])
	if lowErr != nil || highErr != nil || control < 0 {
		return fmt.Errorf("%q does not name a control and two numbers", text)
	}

	at := slices.IndexFunc(kernels, func(k signature.Kernel) bool { return k.Name == m[1] })
	if at < 0 || !canLaunch(kernels[at]) {
		return nil
	}

	single := *n
	single.shortcuts = nil
	single.Passes = nil
	single.Outputs = nil
	single.Controls = slices.Clip(n.Controls)
	single.Options = slices.Clip(n.Options)
	pass, err := single.bindPass(kernels[at], overrides, false)
	if err != nil {
		return err
	}
	single.Passes = []Pass{pass}
	if err := single.finish(); err != nil {
		return err
	}
	if len(single.Controls) > len(n.Controls) || len(single.Options) > len(n.Options) || single.Inputs() != n.Inputs() || !slices.Equal(single.Outputs, n.Outputs) {
		return errors.New("its kernel must have the node's inputs and outputs, and no control of its own")
	}
	n.shortcuts = append(n.shortcuts, shortcut{control, low, high, &single})
	return nil
}
