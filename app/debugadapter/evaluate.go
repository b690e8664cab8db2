package debugadapter

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/google/go-dap"

	"example.com/kernelscope/app/debugsession"
	"example.com/kernelscope/compute/kerneldebug"
)

// workItemCommands are the commands of the editor's console, by their first word. A word and a number are never an expression.
var workItemCommands = map[string]func(string) (kerneldebug.WorkItem, error){
	"pixel": debugsession.ParsePixel,
	"item":  debugsession.ParseItem,
}

var commandPattern = regexp.MustCompile(`^(\w+) +(\d.*)$`)

func (s *Server) evaluate(arguments dap.EvaluateArguments) (*dap.EvaluateResponse, error) {
	text := strings.TrimSpace(arguments.Expression)
	isTyped := arguments.Context == "repl" || arguments.Context == ""
	if words := commandPattern.FindStringSubmatch(text); isTyped && words != nil && workItemCommands[words[1]] != nil {
		return s.runCommand(words[1], words[2])
	}

	id := cmp.Or(arguments.FrameId, 1)
	if _, err := s.frame(id); err != nil {
		return nil, err
	}
	value, err := s.session.Evaluate(s.position, id-1, text)
	if err != nil {
		return nil, err
	}
	v := s.describeVariable(value, "("+text+")")
	return &dap.EvaluateResponse{Body: dap.EvaluateResponseBody{
		Result: v.Value, Type: v.Type,
		VariablesReference: v.VariablesReference, NamedVariables: v.NamedVariables, IndexedVariables: v.IndexedVariables,
	}}, nil
}

func (s *Server) runCommand(name, argument string) (*dap.EvaluateResponse, error) {
	item, err := workItemCommands[name](argument)
	if err != nil {
		return nil, err
	}
	if err := s.selectWorkItem(item); err != nil {
		return nil, err
	}
	return &dap.EvaluateResponse{Body: dap.EvaluateResponseBody{Result: "at the start of " + debugsession.Describe(item)}}, nil
}
