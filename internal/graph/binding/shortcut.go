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

// shortcutKernel returns the name of the kernel in k's @shortcut, or "".
func shortcutKernel(k signature.Kernel) string {
	tag, _ := k.Notes.Tag("shortcut")
	if m := shortcutText.FindStringSubmatch(tag.Text); m != nil {
		return m[1]
	}
	return ""
}

// For returns the node to run for the given values of its controls: its shortcut, or else itself. It returns the same
// pointer for as long as the choice is the same.
func (n *Node) For(values [][]float64) *Node {
	if s := n.shortcut; s != nil && values[s.control][0] >= s.low && values[s.control][0] <= s.high {
		return s.node
	}
	return n
}

// bindShortcut binds the kernel that @shortcut names, after the rest of the node. A node gets no shortcut if the user
// has overridden a role, if the program lacks the kernel, or if the device cannot launch it.
func (n *Node) bindShortcut(kernels []signature.Kernel, entry signature.Kernel, overrides []Override) {
	tag, tagged := entry.Notes.Tag("shortcut")
	rebound := slices.ContainsFunc(n.Passes, func(p Pass) bool {
		return slices.ContainsFunc(p.Args, func(a Arg) bool { return a.tag != nil && a.tag.By != signature.Annotation })
	})
	if !tagged || rebound {
		return
	}
	if err := n.readShortcut(kernels, tag.Text, overrides); err != nil {
		n.Warnings = append(n.Warnings, fmt.Sprintf("%s: @shortcut is ignored: %v", tag.Place, err))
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
	n.shortcut = &shortcut{control, low, high, &single}
	return nil
}
