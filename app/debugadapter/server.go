// Package debugadapter serves a [debugsession.Session] to an editor, over the Debug Adapter Protocol.
//
// The work-item has run before the editor sees it, so the one thread is always stopped, and every move is a move within the
// record. [Server.Serve] answers the requests one at a time, on the thread that owns the device.
package debugadapter

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/google/go-dap"

	"example.com/kernelscope/app/debugsession"
	"example.com/kernelscope/internal/lang/replay"
)

// LaunchParser returns the options for the flags of viewer debug that a launch request gives.
type LaunchParser func(program string, args []string) (debugsession.Options, error)

// Server is one conversation with an editor.
type Server struct {
	configure LaunchParser
	client    *client
	home      string // The folder in which the process has started.

	// firstLine and firstColumn are 0 or 1, as the editor counts.
	firstLine, firstColumn int
	launch                 launchArguments
	configured             bool // The editor has sent its first breakpoints.
	breakpoints            []*breakpoint
	lastBreakpointID       int

	session    *debugsession.Session // nil before a launch has worked, and after the end
	sources    []sourceFile
	position   debugsession.Position
	containers []variableContainer // By variablesReference, from 1. They are valid until the next move.
}

// NewServer returns a server that writes to the editor through out.
func NewServer(out io.Writer, configure LaunchParser) *Server {
	home, _ := os.Getwd() // Without it, a relative cwd is taken from the folder of the launch before.
	return &Server{configure: configure, home: home, client: &client{out: out}, firstLine: 1, firstColumn: 1}
}

// Serve answers requests until the editor disconnects, the input ends, or ctx is done.
func (s *Server) Serve(ctx context.Context, in io.Reader) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer s.closeSession()
	messages := make(chan []byte)
	inputEnded := make(chan error, 1)
	go func() { inputEnded <- readMessages(ctx, in, messages) }()

	for {
		select {
		case message := <-messages:
			if disconnected := s.answer(ctx, message); disconnected {
				return nil
			}
		case err := <-inputEnded:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func readMessages(ctx context.Context, in io.Reader, messages chan<- []byte) error {
	buffered := bufio.NewReader(in)
	for {
		message, err := dap.ReadBaseMessage(buffered)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("standard input does not follow the Debug Adapter Protocol: %w", err)
		}
		select {
		case messages <- message:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Abort tells the editor that the process is about to end. It is safe on any goroutine.
func (s *Server) Abort(err error) { s.client.abort(err) }

// answer handles one message. An error becomes a failed response.
func (s *Server) answer(ctx context.Context, message []byte) (disconnected bool) {
	var header dap.Request
	if err := json.Unmarshal(message, &header); err != nil || header.Type != "request" {
		s.client.log("a message that is not a request is ignored")
		return false
	}
	s.client.begin(header)

	request, err := dap.DecodeProtocolMessage(message)
	if _, unknown := errors.AsType[*dap.DecodeProtocolMessageFieldError](err); unknown {
		err = unsupported(header.Command)
	}
	var response dap.ResponseMessage
	if err == nil {
		response, err = s.handle(ctx, request, message)
	}
	s.client.finish(response, err)
	return header.Command == "disconnect"
}

func unsupported(command string) error { return fmt.Errorf("the request %q is not supported", command) }

// handle does the requests that need no session. message is the request as it was sent.
func (s *Server) handle(ctx context.Context, request dap.Message, message []byte) (dap.ResponseMessage, error) {
	switch r := request.(type) {
	case *dap.InitializeRequest:
		return s.initialize(message)
	case *dap.LaunchRequest:
		return new(dap.LaunchResponse), s.launchWith(ctx, r.Arguments)
	case *dap.RestartRequest:
		return new(dap.RestartResponse), s.restart(ctx, r.Arguments)
	case *dap.ConfigurationDoneRequest:
		s.finishConfiguration()
		return new(dap.ConfigurationDoneResponse), nil
	case *dap.SetBreakpointsRequest:
		return s.setBreakpoints(r.Arguments), nil
	case *dap.SetExceptionBreakpointsRequest:
		return new(dap.SetExceptionBreakpointsResponse), nil
	case *dap.ThreadsRequest:
		return s.threads(), nil
	case *dap.TerminateRequest:
		s.terminate()
		return new(dap.TerminateResponse), nil
	case *dap.DisconnectRequest:
		return new(dap.DisconnectResponse), nil
	case *dap.AttachRequest:
		return nil, errors.New("there is no process to attach to; use a launch request")
	}
	if s.session == nil {
		return nil, errors.New("no kernel is being debugged; launch one first")
	}
	return s.handleInSession(request)
}

func (s *Server) handleInSession(request dap.Message) (dap.ResponseMessage, error) {
	switch r := request.(type) {
	case *dap.StackTraceRequest:
		return s.stackTrace(r.Arguments), nil
	case *dap.ScopesRequest:
		return s.scopes(r.Arguments)
	case *dap.VariablesRequest:
		return s.variables(r.Arguments)
	case *dap.EvaluateRequest:
		return s.evaluate(r.Arguments)
	case *dap.SourceRequest:
		return s.sourceText(r.Arguments)
	case *dap.NextRequest:
		s.step(replay.StepOver)
		return new(dap.NextResponse), nil
	case *dap.StepInRequest:
		s.step(replay.StepIn)
		return new(dap.StepInResponse), nil
	case *dap.StepOutRequest:
		s.step(replay.StepOut)
		return new(dap.StepOutResponse), nil
	case *dap.StepBackRequest:
		s.step(replay.BackOver)
		return new(dap.StepBackResponse), nil
	case *dap.ContinueRequest:
		s.run(replay.Forward)
		return &dap.ContinueResponse{Body: dap.ContinueResponseBody{AllThreadsContinued: true}}, nil
	case *dap.ReverseContinueRequest:
		s.run(replay.Backward)
		return new(dap.ReverseContinueResponse), nil
	case *dap.PauseRequest:
		s.stopAt(s.position, dap.StoppedEventBody{Reason: "pause"})
		return new(dap.PauseResponse), nil
	}
	return nil, unsupported(s.client.command())
}

func (s *Server) initialize(message []byte) (*dap.InitializeResponse, error) {
	// The library's type cannot tell false from absent, which means true. JSON's keys match these fields in any case.
	var request struct {
		Arguments struct{ LinesStartAt1, ColumnsStartAt1 bool }
	}
	request.Arguments.LinesStartAt1 = true
	request.Arguments.ColumnsStartAt1 = true
	if err := json.Unmarshal(message, &request); err != nil {
		return nil, err
	}
	if !request.Arguments.LinesStartAt1 {
		s.firstLine = 0
	}
	if !request.Arguments.ColumnsStartAt1 {
		s.firstColumn = 0
	}

	s.client.queue(&dap.InitializedEvent{Event: newEvent("initialized")})
	return &dap.InitializeResponse{Body: dap.Capabilities{
		SupportsConfigurationDoneRequest: true,
		SupportsConditionalBreakpoints:   true,
		SupportsEvaluateForHovers:        true,
		SupportsStepBack:                 true,
		SupportsRestartRequest:           true,
		SupportsTerminateRequest:         true,
		SupportsDelayedStackTraceLoading: true,
	}}, nil
}
