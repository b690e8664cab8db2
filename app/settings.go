package app

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// UsageError is a mistake in what was asked for, rather than a failure to do it.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// set applies [NODE.]ARG=VALUE. Without a node it sets the control in every node that has it.
func (w *Workspace) set(setting string) error {
	if err := w.trySet(setting); err != nil {
		return UsageError{fmt.Errorf("--set %s: %w", setting, err)}
	}
	return nil
}

func (w *Workspace) trySet(setting string) error {
	target, text, ok := strings.Cut(setting, "=")
	if !ok {
		return errors.New("write ARG=VALUE or NODE.ARG=VALUE, as in sigma=2")
	}
	node, name := "", strings.TrimSpace(target)
	if dot := strings.LastIndex(name, "."); dot >= 0 {
		node, name = name[:dot], name[dot+1:]
	}
	var nodes, controls []string
	found := false
	for place, n := range w.Nodes {
		nodes = append(nodes, fmt.Sprintf("%d (%s)", place+1, n.Kernel.Name))
		if node != "" && !n.answersTo(node, place) {
			continue
		}
		controls = append(controls, n.describeControls())
		for i, c := range n.Kernel.Controls {
			if c.Name != name {
				continue
			}
			values, err := c.Parse(text)
			if err != nil {
				return err
			}
			n.Values[i], found = values, true
		}
	}
	switch {
	case len(controls) == 0:
		return fmt.Errorf("there is no node %q; give the number or name of one of: %s", node, strings.Join(nodes, ", "))
	case !found:
		return fmt.Errorf("there is no control %q; %s", name, strings.Join(controls, "; "))
	}
	return nil
}

// answersTo takes the node's place from 1, its kernel's name, or its file's name with or without the ending.
func (n *Node) answersTo(name string, place int) bool {
	file := filepath.Base(n.source.Name())
	return name == strconv.Itoa(place+1) || name == n.Kernel.Name || name == file || name == strings.TrimSuffix(file, filepath.Ext(file))
}

func (n *Node) describeControls() string {
	var names []string
	for _, c := range n.Kernel.Controls {
		names = append(names, c.Name)
	}
	if names == nil {
		return n.Kernel.Name + " has none"
	}
	return n.Kernel.Name + " has " + strings.Join(names, ", ")
}
