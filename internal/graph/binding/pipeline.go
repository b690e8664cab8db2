package binding

import "example.com/kernelscope/internal/lang/signature"

// ForPipeline returns a Node that describes a whole pipeline from the outside: its input pictures, its outputs and its
// controls. Such a node is wired and set like any other, but is never planned.
func ForPipeline(name string, inputs, outputs []string, controls []signature.Param) (*Node, error) {
	pass := Pass{Kernel: signature.Kernel{Name: name}}
	for i, input := range inputs {
		pass.Kernel.Params = append(pass.Kernel.Params, signature.Param{Name: input})
		pass.Args = append(pass.Args, Arg{Role: Input, Index: i})
	}

	node := &Node{Name: name, Passes: []Pass{pass}, Outputs: outputs}
	for _, param := range controls {
		if _, err := node.addControl(param, NoProgress, nil); err != nil {
			return nil, err
		}
	}
	return node, nil
}
