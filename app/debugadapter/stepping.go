package debugadapter

import (
	"fmt"

	"github.com/google/go-dap"

	"example.com/kernelscope/app/debugsession"
	"example.com/kernelscope/internal/lang/replay"
)

// threadID is the one thread, which is the work-item.
const threadID = 1

// start makes the first stop, once there is a session and the editor has sent its breakpoints.
func (s *Server) start() {
	var first debugsession.Position
	entry := dap.StoppedEventBody{Reason: "entry"}
	asked := s.launch.StopOnEntry
	switch {
	case s.launch.NoDebug || asked != nil && !*asked && len(s.breakpoints) == 0:
		s.exit()
	case asked != nil && *asked:
		s.stopAt(first, entry)
	case s.stopAtBreakpoint(first):
	case asked != nil:
		s.run(replay.Forward)
	case !s.runToBreakpoint(s.session.Limit(replay.Forward), replay.Forward):
		s.stopAt(first, entry)
	}
}

func (s *Server) step(move replay.StepCommand) {
	s.goTo(s.session.Moved(s.position, move), move.Direction())
}

func (s *Server) run(direction replay.Direction) { s.goTo(s.session.Limit(direction), direction) }

// goTo moves to a position, or to a breakpoint on the way there. The work-item rests at its end, from where the user can
// step back. Only a further move forward ends the session.
func (s *Server) goTo(target debugsession.Position, direction replay.Direction) {
	end := s.session.Limit(replay.Forward)
	switch {
	case s.position == end && direction == replay.Forward:
		s.exit()
	case s.runToBreakpoint(target, direction):
	case target == end:
		s.stopAt(target, dap.StoppedEventBody{Reason: "step", Description: "Paused at the end of the record"})
	case target == debugsession.Position{}:
		s.stopAt(target, dap.StoppedEventBody{Reason: "step", Description: "Paused at the start of the record"})
	default:
		s.stopAt(target, dap.StoppedEventBody{Reason: "step"})
	}
}

// runToBreakpoint stops at the first breakpoint up to a limit, and reports whether there is one.
func (s *Server) runToBreakpoint(limit debugsession.Position, direction replay.Direction) bool {
	_, stopped := s.session.Search(s.position, limit, direction, s.stopAtBreakpoint)
	return stopped
}

// stopAtBreakpoint stops at a position if a breakpoint is hit there, and reports whether one is.
func (s *Server) stopAtBreakpoint(at debugsession.Position) bool {
	hit := s.breakpointsHitAt(at)
	if hit != nil {
		s.stopAt(at, dap.StoppedEventBody{Reason: "breakpoint", HitBreakpointIds: hit})
	}
	return hit != nil
}

func (s *Server) stopAt(at debugsession.Position, why dap.StoppedEventBody) {
	if leftOut := s.session.LeftOutBetween(s.position, at); leftOut > 0 {
		s.client.log(fmt.Sprintf("this move has passed %d statements that the record leaves out, and at which no breakpoint can stop", leftOut))
	}
	s.position = at
	s.containers = nil
	why.ThreadId = threadID
	why.AllThreadsStopped = true
	s.client.queue(&dap.StoppedEvent{Event: newEvent("stopped"), Body: why})
}

// exit ends the session as a program does that has run to its end.
func (s *Server) exit() {
	s.client.queue(&dap.ExitedEvent{Event: newEvent("exited")})
	s.terminate()
}
