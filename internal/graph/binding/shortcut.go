package binding

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"example.com/kernelscope/internal/lang/signature"
)

// shortcut is one kernel that does the work of all passes while a control is within a range.
type shortcut struct {
	control   int
	low, high float64
	node      *Node
}

var shortcutText = regexp.MustCompile(`^(\w+)\s+(\w+)\s+(\S+)\s+(\S+)$`)

func shortcutKernel(k signature.Kernel) string {
	tag, _ := k.Notes.Tag("shortcut")
	if m := shortcutText.FindStringSubmatch(tag.Text); m != nil {
		return m[1]
	}
	return ""
}

// For returns the node as it should run for those values of its controls. The answer is the same pointer while the choice stands.
func (n *Node) For(values [][]float64) *Node {
	if s := n.shortcut; s != nil && values[s.control][0] >= s.low && values[s.control][0] <= s.high {
		return s.node
	}
	return n
}

// bindShortcut comes last. A node that the user has bound otherwise takes none, and nor does one whose program lacks the kernel
// or whose device cannot launch it.
func (n *Node) bindShortcut(kernels []signature.Kernel, entry signature.Kernel, wishes []Wish) {
	tag, tagged := entry.Notes.Tag("shortcut")
	rebound := slices.ContainsFunc(n.Passes, func(p Pass) bool {
		return slices.ContainsFunc(p.Args, func(a Arg) bool { return a.tag != nil && a.tag.By != signature.Annotation })
	})
	if !tagged || rebound {
		return
	}
	if err := n.readShortcut(kernels, tag.Text, wishes); err != nil {
		n.Warnings = append(n.Warnings, fmt.Sprintf("%s: @shortcut is ignored: %v", tag.Place, err))
	}
}

func (n *Node) readShortcut(kernels []signature.Kernel, text string, wishes []Wish) error {
	m := shortcutText.FindStringSubmatch(text)
	if m == nil {
		return fmt.Errorf("%q is not KERNEL CONTROL LOW HIGH", text)
	}
	low, lowErr := strconv.ParseFloat(m[3], 64)
	high, highErr := strconv.ParseFloat(m[4], 64)
	control := slices.IndexFunc(n.Controls, func(c Control) bool { return c.Name == m[2] })
	if lowErr != nil || highErr != nil || control < 0 {
		return fmt.Errorf("%q does not name a control and two numbers", text)
	}
	at := slices.IndexFunc(kernels, func(k signature.Kernel) bool { return k.Name == m[1] })
	if at < 0 || !canLaunch(kernels[at]) {
		return nil
	}
	quick := *n
	quick.Passes = nil
	quick.Outputs = nil
	quick.Controls = slices.Clip(n.Controls)
	quick.Options = slices.Clip(n.Options)
	pass, err := quick.bindPass(withWishes(kernels[at], wishes), false)
	if err != nil {
		return err
	}
	quick.Passes = []Pass{pass}
	if err := quick.finish(); err != nil {
		return err
	}
	if len(quick.Controls) > len(n.Controls) || len(quick.Options) > len(n.Options) || quick.Inputs() != n.Inputs() || !slices.Equal(quick.Outputs, n.Outputs) {
		return errors.New("its kernel must have the node's inputs and outputs, and no control of its own")
	}
	n.shortcut = &shortcut{control, low, high, &quick}
	return nil
}
