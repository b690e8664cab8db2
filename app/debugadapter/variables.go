package debugadapter

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/google/go-dap"

	"example.com/kernelscope/internal/lang/replay"
)

// maxUnpagedElements is the most elements that an editor gets which asks for all of an array at once.
const maxUnpagedElements = 4096

// variableContainer is a scope, or a variable with parts.
type variableContainer struct {
	variableList
	expression string // It names the variable. It is empty for a scope.
}

type variableList interface {
	Len() int
	Child(i int) replay.Variable
}

// scopeVariables is the variableList of a scope.
type scopeVariables []replay.Variable

func (s scopeVariables) Len() int                    { return len(s) }
func (s scopeVariables) Child(i int) replay.Variable { return s[i] }

// reference returns the number by which the editor asks for a list's variables.
func (s *Server) reference(list variableList, expression string) int {
	s.containers = append(s.containers, variableContainer{list, expression})
	return len(s.containers)
}

// isIndexed reports whether a list holds the elements of an array, which an editor may ask for in pages.
func isIndexed(list variableList) bool {
	return list.Len() > 0 && strings.HasPrefix(list.Child(0).Name, "[")
}

func (s *Server) variables(arguments dap.VariablesArguments) (*dap.VariablesResponse, error) {
	if arguments.VariablesReference < 1 || arguments.VariablesReference > len(s.containers) {
		return nil, fmt.Errorf("there are no variables with the reference %d at this step", arguments.VariablesReference)
	}
	c := s.containers[arguments.VariablesReference-1]
	variables := []dap.Variable{}
	if arguments.Filter == "" || (arguments.Filter == "indexed") == isIndexed(c) {
		from, to := page(c.Len(), arguments.Start, cmp.Or(max(arguments.Count, 0), maxUnpagedElements))
		for i := from; i < to; i++ {
			child := c.Child(i)
			variables = append(variables, s.describeVariable(child, c.expressionOf(child)))
		}
	}
	return &dap.VariablesResponse{Body: dap.VariablesResponseBody{Variables: variables}}, nil
}

// expressionOf returns the expression with which the editor can watch one of the container's variables.
func (c variableContainer) expressionOf(child replay.Variable) string {
	parent, _ := c.variableList.(replay.Variable)
	switch {
	case c.expression == "" || child.Name == "" || strings.HasPrefix(child.Name, "["):
		return c.expression + child.Name
	case strings.Contains(parent.Type, "*"):
		return c.expression + "->" + child.Name
	}
	return c.expression + "." + child.Name
}

func (s *Server) describeVariable(v replay.Variable, expression string) dap.Variable {
	described := dap.Variable{Name: v.Name, EvaluateName: expression, Value: v.String(), Type: v.Type}
	if v.Len() == 0 {
		return described
	}
	described.VariablesReference = s.reference(v, expression)
	if isIndexed(v) {
		described.IndexedVariables = v.Len()
	} else {
		described.NamedVariables = v.Len()
	}
	return described
}
