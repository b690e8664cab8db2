package binding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// Bind binds the named kernel of a file, the passes that its @then names, and its init kernel.
func Bind(file string, kernels []signature.Kernel, name string, overrides ...Override) (*Node, error) {
	kernels = withoutKernelDoc(kernels)
	entry, err := Entry(file, kernels, name, "")
	if err != nil {
		return nil, err
	}

	node := &Node{Name: entry.Name, Help: entry.Notes.Help, Resizes: entry.Notes.Has("resizes")}
	entry = preferred(kernels, entry)
	for k := entry; ; {
		pass, err := node.bindPass(k, overrides, false)
		if err != nil {
			return nil, err
		}
		node.Passes = append(node.Passes, pass)
		then, ok := k.Notes.Tag("then")
		if !ok {
			break
		}
		k, err = findKernel(file, kernels, then.Text)
		if err != nil {
			return nil, then.Wrap(err)
		}
		if slices.ContainsFunc(node.Passes, func(p Pass) bool { return p.Kernel.Name == k.Name }) {
			return nil, then.Wrap(errors.New("the passes run in a circle"))
		}
	}

	entry = withOverrides(entry, overrides)
	if err := node.bindInit(file, kernels, entry, overrides); err != nil {
		return nil, err
	}
	if err := node.finish(); err != nil {
		return node, err
	}
	node.bindShortcuts(kernels, entry, overrides)
	return node, nil
}

func (n *Node) bindInit(file string, kernels []signature.Kernel, entry signature.Kernel, overrides []Override) error {
	tag, named := entry.Notes.Tag("init")
	if !named {
		tag.Text = guessInit(kernels, entry)
	}
	if tag.Text == "" || strings.EqualFold(tag.Text, "none") {
		return nil
	}
	k, err := findKernel(file, kernels, tag.Text)
	if err != nil {
		return tag.Wrap(err)
	}
	pass, err := n.bindPass(k, overrides, true)
	n.Init = &pass
	return err
}

// bindPass binds one kernel of the node. init is true for the init kernel.
func (n *Node) bindPass(k signature.Kernel, overrides []Override, init bool) (Pass, error) {
	k, fields := withFields(k, overrides)
	args, geometry, err := assignRoles(k, init)
	if err != nil {
		return Pass{}, err
	}
	if geometry && k.Language == source.GLSL {
		return Pass{}, fmt.Errorf("%s: %s would make geometry, and only an OpenCL kernel can; translate it with --shaders opencl", k.Place, k.Name)
	}
	for i, field := range fields {
		args[i].Field = field
		if field != nil && field.InMemory && slices.Contains([]Role{Frame, Time, DT, Mouse, Drag}, args[i].Role) {
			if args[i].tag != nil {
				return Pass{}, args[i].tag.Wrap(errors.New("a struct behind a pointer cannot change from frame to frame; pass the struct by value"))
			}
			args[i].Role = Setting
		}
	}
	pass := Pass{Kernel: k, Args: args, ChecksBounds: k.Notes.Has("checks_bounds"), WritesAll: k.Notes.Has("writes_all")}
	if err := cmp.Or(pass.markVolumes(), pass.bindPictures(), n.bindState(&pass), n.linkToEarlierPasses(&pass)); err != nil {
		return pass, err
	}

	last := len(n.Passes) - 1
	switch {
	case !geometry:
		n.Warnings = append(n.Warnings, pass.readShape()...)
		err = pass.readSizeExpressions()
		if err == nil && !pass.onlyFillsScratch() {
			err = pass.checkOutputs()
		}
	case init:
		pass.Scene = n.Passes[0].Scene
	case last >= 0 && n.Passes[last].Scene != nil:
		pass.Scene = n.Passes[last].Scene
	default:
		pass.Scene, err = pass.newScene()
	}
	if err == nil && geometry {
		err = pass.checkGeometry()
	}
	n.Warnings = append(n.Warnings, misspellings(k)...)
	if err := cmp.Or(err, n.bindValues(&pass)); err != nil {
		return pass, err
	}
	pass.inferBorders()
	return pass, nil
}

// bindValues adds the pass's controls and options to the node, and points each argument at its entry there.
func (n *Node) bindValues(p *Pass) (err error) {
	for i, param := range p.Kernel.Params {
		if p.Args[i].Role.Option() {
			p.Args[i].Index, err = n.addOption(param, p.Args[i].Role)
			if err != nil {
				return err
			}
		}
	}

	for i, param := range p.Kernel.Params {
		arg := &p.Args[i]
		follows := p.listMeasuredBy(i)
		if follows != nil {
			arg.Role = Setting
			arg.Why = byName
			if follows.LastIndex != nil {
				arg.Why = byLoop
			}
		}
		if arg.Role == Setting {
			arg.Index, err = n.addControl(param, arg.progress, follows)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// controlIndex returns the index of the named control, or -1.
func (n *Node) controlIndex(name string) int {
	return slices.IndexFunc(n.Controls, func(c Control) bool { return c.Name == name })
}

// addControl returns the index of a parameter's control. It makes the control unless an earlier pass has it.
func (n *Node) addControl(param signature.Param, progress TransitionDirection, follows *ListSize) (index int, err error) {
	if i := n.controlIndex(param.Name); i >= 0 {
		if n.Controls[i].Type != param.Type {
			return 0, bindError(param, "an earlier pass has it as %v; give both one type", n.Controls[i].Type)
		}
		return i, nil
	}

	control, err := newControl(param)
	if err == nil {
		n.Warnings = append(n.Warnings, control.chooseWidget(param.Notes)...)
	}
	control.Progress = progress
	control.ListSize = follows
	control.Guessed = !param.Notes.Has("default") && control.Menu == nil && progress == NoProgress && follows == nil && !isIndexOffset(param)
	if progress != NoProgress && !param.Notes.Has("default") {
		control.Default = []float64{0.5}
		control.Min = 0
		control.Max = 1
	}
	n.Controls = append(n.Controls, control)
	return len(n.Controls) - 1, err
}

// isIndexOffset recognises a name such as src_offset on an integer, for which 0 is all but certain to be right.
func isIndexOffset(param signature.Param) bool {
	return !param.Type.Floating() && hasWord(param.Name, "offset")
}

// PlannedControls returns the indices of the controls whose values are part of a plan: those on which a border or
// the size of a pass depends, and the fields of a struct in memory.
func (n *Node) PlannedControls() (controls []int) {
	for _, pass := range n.AllPasses() {
		for i := range pass.Args {
			if arg := &pass.Args[i]; arg.Role == Setting && arg.Field != nil && arg.Field.InMemory {
				controls = append(controls, arg.Index)
			}
			controls = append(controls, pass.borderControls(i)...)
		}
		for _, name := range pass.sizeControls() {
			controls = append(controls, n.controlIndex(name))
		}
	}
	return controls
}

// finish resolves what depends on all the passes: the node's outputs, the pictures that feedback reads, and the
// controls that sizes depend on.
func (n *Node) finish() error {
	last := n.Passes[len(n.Passes)-1]
	for i, arg := range last.Args {
		if arg.Writes() {
			n.Outputs = append(n.Outputs, last.Kernel.Params[i].Name)
		}
	}
	if last.Scene != nil {
		n.Outputs = []string{"scene"}
	}

	for _, pass := range n.AllPasses() {
		drawn := func(p Pass) bool {
			return p.Scene == pass.Scene && slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Role == Positions })
		}
		if pass.Scene != nil && !slices.ContainsFunc(n.Passes, drawn) {
			return fmt.Errorf("%s: kernel %s has no positions to draw; name them with --bind %s=positions or \"// @bind positions\"",
				pass.Kernel.Place, pass.Kernel.Name, pass.writablePointer())
		}
		if err := cmp.Or(n.resolvePreviousFrames(pass), n.checkSizeControls(pass)); err != nil {
			return err
		}
	}
	return nil
}

// Params returns the names of the parameters of all the node's kernels, each once.
func (n *Node) Params() (names []string) {
	for _, pass := range n.AllPasses() {
		for _, param := range pass.Kernel.Params {
			if !slices.Contains(names, param.Name) {
				names = append(names, param.Name)
			}
		}
	}
	return names
}
