package debugadapter

import (
	"fmt"

	"github.com/google/go-dap"

	"example.com/kernelscope/app/debugsession"
	"example.com/kernelscope/internal/lang/replay"
)

func (s *Server) threads() *dap.ThreadsResponse {
	threads := []dap.Thread{}
	if s.session != nil {
		threads = append(threads, dap.Thread{Id: threadID, Name: debugsession.Describe(s.session.Item)})
	}
	return &dap.ThreadsResponse{Body: dap.ThreadsResponseBody{Threads: threads}}
}

// stackTrace numbers the frames from 1, the innermost first.
func (s *Server) stackTrace(arguments dap.StackTraceArguments) *dap.StackTraceResponse {
	stack := s.session.Stack(s.position)
	frames := []dap.StackFrame{}
	from, to := page(len(stack), arguments.StartFrame, arguments.Levels)
	for i := from; i < to; i++ {
		frames = append(frames, dap.StackFrame{
			Id: i + 1, Name: stack[i].Function, Source: s.describeSource(stack[i].Path),
			Line: stack[i].Line - 1 + s.firstLine, Column: s.firstColumn,
		})
	}
	return &dap.StackTraceResponse{Body: dap.StackTraceResponseBody{StackFrames: frames, TotalFrames: len(stack)}}
}

// page returns the part of a list that an editor has asked for. A count of zero means all the rest.
func page(length, start, count int) (from, to int) {
	from = min(max(start, 0), length)
	if count <= 0 {
		return from, length
	}
	return from, from + min(count, length-from)
}

func (s *Server) frame(id int) (replay.StackFrame, error) {
	stack := s.session.Stack(s.position)
	if id < 1 || id > len(stack) {
		return replay.StackFrame{}, fmt.Errorf("there is no stack frame %d", id)
	}
	return stack[id-1], nil
}

func (s *Server) scopes(arguments dap.ScopesArguments) (*dap.ScopesResponse, error) {
	frame, err := s.frame(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	var private, shared scopeVariables
	for _, v := range frame.Variables {
		if v.Space == "local" {
			shared = append(shared, v)
		} else {
			private = append(private, v)
		}
	}

	scopes := []dap.Scope{{Name: "Locals", PresentationHint: "locals", VariablesReference: s.reference(private, ""), NamedVariables: len(private)}}
	if shared != nil {
		scopes = append(scopes, dap.Scope{Name: "Local memory", VariablesReference: s.reference(shared, ""), NamedVariables: len(shared)})
	}
	return &dap.ScopesResponse{Body: dap.ScopesResponseBody{Scopes: scopes}}, nil
}
