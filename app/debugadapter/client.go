package debugadapter

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/google/go-dap"
)

// The categories of output events.
const (
	consoleOutput = "console"
	printfOutput  = "stdout"
	errorOutput   = "stderr"
)

// maxPrintedLines is the most lines of printf that one request passes on. Every pixel of an earlier node may print.
const maxPrintedLines = 1000

// client writes the messages to the editor. Its methods are safe on any goroutine. It ignores a failure to write, since the
// end of the input follows that.
type client struct {
	lock    sync.Mutex
	out     io.Writer
	lastSeq int

	request      *dap.Request       // The request that is being answered, or nil.
	queued       []dap.EventMessage // The events that must follow its response.
	printedLines int                // The lines of printf since the last request began.
}

func newEvent(name string) dap.Event {
	return dap.Event{ProtocolMessage: dap.ProtocolMessage{Type: "event"}, Event: name}
}

func (c *client) begin(request dap.Request) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.request = &request
	c.printedLines = 0
}

// command returns the name of the request that is being answered.
func (c *client) command() string {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.request.Command
}

// queue sends an event after the response to the current request.
func (c *client) queue(event dap.EventMessage) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.queued = append(c.queued, event)
}

// finish sends the response, or a failed response if err is set, and then the queued events.
func (c *client) finish(response dap.ResponseMessage, err error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.respond(response, err)
	for _, event := range c.queued {
		c.writeEvent(event)
	}
	c.queued = nil
}

// abort fails the current request, and ends the conversation.
func (c *client) abort(err error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.writeOutput(errorOutput, err.Error())
	c.respond(nil, err)
	c.writeEvent(&dap.TerminatedEvent{Event: newEvent("terminated")})
}

// log shows a line in the editor's console at once.
func (c *client) log(line string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.writeOutput(consoleOutput, line)
}

// ForwardPrintf passes what kernels print on to the editor, until the reader ends. It may run on any goroutine.
func (s *Server) ForwardPrintf(from io.Reader) {
	lines := bufio.NewReader(from)
	for {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		s.client.printed(string(line))
	}
}

func (c *client) printed(line string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.printedLines++
	if c.printedLines <= maxPrintedLines {
		c.writeOutput(printfOutput, line)
	} else if c.printedLines == maxPrintedLines+1 {
		c.writeOutput(consoleOutput, fmt.Sprintf("the kernels print more than %d lines, and the rest is left out", maxPrintedLines))
	}
}

// The remaining methods need the lock.

func (c *client) respond(response dap.ResponseMessage, err error) {
	request := c.request
	if request == nil {
		return
	}
	c.request = nil
	c.lastSeq++
	header := dap.Response{
		ProtocolMessage: dap.ProtocolMessage{Seq: c.lastSeq, Type: "response"},
		RequestSeq:      request.Seq, Command: request.Command, Success: err == nil,
	}
	if err != nil {
		header.Message = err.Error()
		response = &dap.ErrorResponse{Body: dap.ErrorResponseBody{Error: errorMessage(request.Command, err)}}
	}
	*response.GetResponse() = header
	_ = dap.WriteProtocolMessage(c.out, response)
}

// errorMessage describes an error. Braces in a format name its variables, so a text with braces goes in as a variable.
func errorMessage(command string, err error) *dap.ErrorMessage {
	message := &dap.ErrorMessage{Id: 1, Format: err.Error(), ShowUser: command == "launch" || command == "restart"}
	if strings.Contains(message.Format, "{") {
		message.Variables = map[string]string{"text": message.Format}
		message.Format = "{text}"
	}
	return message
}

func (c *client) writeOutput(category, line string) {
	c.writeEvent(&dap.OutputEvent{Event: newEvent("output"), Body: dap.OutputEventBody{Category: category, Output: line + "\n"}})
}

func (c *client) writeEvent(event dap.EventMessage) {
	c.lastSeq++
	event.GetEvent().Seq = c.lastSeq
	_ = dap.WriteProtocolMessage(c.out, event)
}
