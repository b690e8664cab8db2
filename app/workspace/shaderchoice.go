package workspace

import (
	"fmt"

	"example.com/kernelscope/internal/lang/shader"
)

// Title returns the name of GL or OpenCL as a message has it.
func (api ShaderAPI) Title() string {
	if api == OpenCLShaders {
		return "OpenCL"
	}
	return "GL"
}

// ShaderChoice says which API runs a shader, and why. It is zero for a kernel.
type ShaderChoice struct {
	Form       shader.Form `json:"form,omitempty"`
	API        ShaderAPI   `json:"api,omitempty"`
	Why        string      `json:"why,omitempty"`
	IsFragment bool        `json:"-"`
	// Untranslated means that GL runs the shader because its translation has failed.
	Untranslated bool `json:"-"`
}

// Summary names the form and the API, as in "a Shadertoy shader that GL runs".
func (c ShaderChoice) Summary() string {
	article := "a"
	if c.Form == shader.ISF {
		article = "an"
	}
	return fmt.Sprintf("%s %s shader that %s runs", article, c.Form, c.API.Title())
}

// WhyNotInspected says why the check and the debugger do not see a shader that GL runs.
func (c ShaderChoice) WhyNotInspected() string {
	return fmt.Sprintf("it is a shader, which GL runs (%s)", c.Why)
}

// NodeShaderChoice is the ShaderChoice of a node, for a report.
type NodeShaderChoice struct {
	Node string `json:"node"`
	ShaderChoice
}

// DescribeShader returns the choice that has been made for a shader node.
func (n *Node) DescribeShader() NodeShaderChoice { return NodeShaderChoice{n.Label(), n.Shader} }

func (s NodeShaderChoice) String() string {
	return fmt.Sprintf("%s is %s: %s", s.Node, s.Summary(), s.Why)
}
