package debugadapter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"example.com/kernelscope/app/debugsession"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
)

// breakpoint is a line that the editor has marked. It outlives a session.
type breakpoint struct {
	id        int
	source    dap.Source
	line      int // From 1.
	condition string

	// verify sets these fields for the present work-item.
	place    replay.Place
	verified bool
	message  string
}

// setBreakpoints replaces the breakpoints of one file.
func (s *Server) setBreakpoints(arguments dap.SetBreakpointsArguments) *dap.SetBreakpointsResponse {
	wanted := arguments.Breakpoints
	if wanted == nil { // An old editor sends lines alone.
		for _, line := range arguments.Lines {
			wanted = append(wanted, dap.SourceBreakpoint{Line: line})
		}
	}
	s.breakpoints = slices.DeleteFunc(s.breakpoints, func(b *breakpoint) bool { return sameSource(b.source, arguments.Source) })

	kept := len(s.breakpoints)
	for _, w := range wanted {
		s.lastBreakpointID++
		b := &breakpoint{id: s.lastBreakpointID, source: arguments.Source, line: w.Line + 1 - s.firstLine, condition: strings.TrimSpace(w.Condition)}
		s.breakpoints = append(s.breakpoints, b)
	}
	s.passOnConditions()

	response := &dap.SetBreakpointsResponse{Body: dap.SetBreakpointsResponseBody{Breakpoints: []dap.Breakpoint{}}}
	for _, b := range s.breakpoints[kept:] {
		s.verify(b)
		response.Body.Breakpoints = append(response.Body.Breakpoints, s.describeBreakpoint(b))
	}
	return response
}

// passOnConditions has the session keep the steps at which the breakpoints' conditions hold. If the present step is then no
// longer in the record, the work-item stops at the nearest one.
func (s *Server) passOnConditions() {
	if s.session == nil {
		return
	}
	var conditions []kerneldebug.Expression
	for _, b := range s.breakpoints {
		if file := s.findSource(b.source); file != nil && b.condition != "" {
			conditions = append(conditions, kerneldebug.Expression{Text: b.condition, Path: file.Path, Line: b.line})
		}
	}

	number := s.session.Step(s.position).Number
	position, err := s.session.SetConditions(conditions, s.position)
	if err != nil {
		s.client.log("warning: " + err.Error())
	}
	s.position = position
	if s.session.Step(position).Number != number {
		s.stopAt(position, dap.StoppedEventBody{Reason: "step"})
	}
}

// verifyBreakpoints checks all breakpoints against new records, and tells the editor of those that have changed.
func (s *Server) verifyBreakpoints() {
	for _, b := range s.breakpoints {
		verified := b.verified
		message := b.message
		s.verify(b)
		if b.verified != verified || b.message != message {
			body := dap.BreakpointEventBody{Reason: "changed", Breakpoint: s.describeBreakpoint(b)}
			s.client.queue(&dap.BreakpointEvent{Event: newEvent("breakpoint"), Body: body})
		}
	}
}

func (s *Server) verify(b *breakpoint) {
	b.verified = false
	if s.session == nil {
		b.message = "the kernel has not been launched yet"
		return
	}
	file := s.findSource(b.source)
	if file == nil {
		b.message = fmt.Sprintf("this file is not a source of %s, the node that is being debugged", s.session.Frame.Node.Label())
		return
	}
	b.place = replay.Place{Path: file.Path, Line: b.line}
	if !s.session.HasStatement(b.place) {
		b.message = fmt.Sprintf("%s:%d has no statement that the kernel can reach", file.forEditor.Name, b.line)
		return
	}

	positions := s.session.PositionsAt(b.place)
	if err := s.checkCondition(b, positions); err != nil {
		b.message = err.Error()
		return
	}
	b.verified = true
	b.message = ""
	if positions == nil {
		b.message = fmt.Sprintf("the record of %s does not come to this line", debugsession.Describe(s.session.Item))
	}
}

// checkCondition returns an error if a condition has a value at none of the positions on its line. Its names need not be in
// scope at all of them, as at the start of a for loop.
func (s *Server) checkCondition(b *breakpoint, positions []debugsession.Position) (err error) {
	for _, at := range positions {
		if _, err = s.conditionHolds(b, at); err == nil {
			break
		}
	}
	return err
}

func (s *Server) describeBreakpoint(b *breakpoint) dap.Breakpoint {
	return dap.Breakpoint{Id: b.id, Verified: b.verified, Message: b.message, Source: &b.source, Line: b.line - 1 + s.firstLine}
}

func (s *Server) conditionHolds(b *breakpoint, at debugsession.Position) (bool, error) {
	if b.condition == "" {
		return true, nil
	}
	value, err := s.session.Evaluate(at, 0, b.condition)
	if err == nil && !value.CanBeCondition() {
		err = fmt.Errorf("the condition %s is of type %s, and must be one number; for a vector use any() or all()", b.condition, value.Type)
	}
	return value.IsTrue(), err
}

// breakpointsHitAt returns the IDs of the breakpoints that stop the work-item at a position, or nil.
func (s *Server) breakpointsHitAt(at debugsession.Position) (ids []int) {
	for _, b := range s.breakpoints {
		if !b.verified || b.place != s.session.Step(at).Place {
			continue
		}
		if holds, err := s.conditionHolds(b, at); holds && err == nil {
			ids = append(ids, b.id)
		}
	}
	return ids
}
