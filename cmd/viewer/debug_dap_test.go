package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-dap"

	"example.com/kernelscope/internal/testkit"
)

// editor is the other end of viewer debug --dap. Anything on standard output that is not a message fails the test.
type editor struct {
	t        *testing.T
	adapter  *exec.Cmd
	requests io.Writer
	messages *bufio.Reader
	seq      int
	console  string
}

func openEditor(t *testing.T, dir, flags string) *editor {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute) // only a guard against a hang
	t.Cleanup(cancel)
	adapter := exec.CommandContext(ctx, viewerPath(t), strings.Fields("debug --dap "+flags)...)
	adapter.Dir = dir
	adapter.Env = append(os.Environ(), runAsViewer+"=1")
	requests, err := adapter.StdinPipe()
	testkit.Must(t, err)
	messages, err := adapter.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, adapter.Start())
	return &editor{t: t, adapter: adapter, requests: requests, messages: bufio.NewReader(messages)}
}

// receive returns the next message of a type. It passes over events, and fails on a response of another type.
func receive[T dap.Message](e *editor) T {
	e.t.Helper()
	for {
		message, err := dap.ReadProtocolMessage(e.messages)
		testkit.Must(e.t, err)
		if output, ok := message.(*dap.OutputEvent); ok {
			e.console += output.Body.Output
		}
		if wanted, ok := message.(T); ok {
			return wanted
		}
		if _, isResponse := message.(dap.ResponseMessage); isResponse {
			text, _ := json.Marshal(message)
			e.t.Fatalf("got %s, want a %T", text, *new(T))
		}
	}
}

// ask sends a request whose arguments are JSON, and returns its response.
func ask[T dap.ResponseMessage](e *editor, command, arguments string) T {
	e.t.Helper()
	e.seq++
	request := fmt.Appendf(nil, `{"seq": %d, "type": "request", "command": %q, "arguments": {%s}}`, e.seq, command, arguments)
	testkit.Must(e.t, dap.WriteBaseMessage(e.requests, request))
	return receive[T](e)
}

func (e *editor) isRefused(command, arguments, word string) {
	e.t.Helper()
	if got := ask[*dap.ErrorResponse](e, command, arguments).Message; !strings.Contains(got, word) {
		e.t.Errorf("%s {%s} fails with %q, want %q", command, arguments, got, word)
	}
}

// stopsIn waits for a stop, checks its reason and its function, and returns the innermost frame.
func (e *editor) stopsIn(reason, function string) dap.StackFrame {
	e.t.Helper()
	got := receive[*dap.StoppedEvent](e).Body.Reason
	frame := ask[*dap.StackTraceResponse](e, "stackTrace", `"threadId": 1`).Body.StackFrames[0]
	if got != reason || frame.Name != function {
		e.t.Fatalf("a stop for %q at %+v, want one for %q in %s", got, frame, reason, function)
	}
	return frame
}

// The flags say what to debug, the lines count from 0, and the breakpoints come before the launch.
func TestDAPGoesOnAfterErrors(t *testing.T) {
	testkit.Slow(t, "it builds kernels that record themselves")
	dir := debugFolder(t)
	testkit.Write(t, dir, "print.cl", generatorKernel(`if (p.x + p.y == 0) printf("hello\n"); write_imagef(dst, p, (float4)(1))`))
	testkit.Write(t, dir, "tile.cl", generatorKernel("local int tile[300]; tile[5] = 42; write_imagef(dst, p, (float4)(tile[5]))"))
	e := openEditor(t, dir, "-k passes.cl --size 4x4 --pixel 1,1")
	ask[*dap.InitializeResponse](e, "initialize", `"linesStartAt1": false`)
	e.isRefused("next", "", "launch")
	e.isRefused("dance", "", "not supported")
	ask[*dap.SetBreakpointsResponse](e, "setBreakpoints", fmt.Sprintf(`"source": {"path": %q}, "breakpoints": [{"line": 9}]`, dir+"/passes.cl"))
	ask[*dap.ConfigurationDoneResponse](e, "configurationDone", "")
	e.isRefused("launch", `"pixel": [4, 0]`, "4x4")
	e.isRefused("launch", `"args": ["--help"]`, "--help")
	e.isRefused("launch", `"args": "-i in.png"`, "args")

	ask[*dap.LaunchResponse](e, "launch", "")
	if b := receive[*dap.BreakpointEvent](e).Body.Breakpoint; !b.Verified || b.Line != 9 {
		t.Errorf("the breakpoint has become %+v", b)
	}
	if frame := e.stopsIn("breakpoint", "grow"); frame.Line != 9 || frame.Source.Path != dir+"/passes.cl" {
		t.Errorf("the stop is at line %d of %+v", frame.Line, frame.Source)
	}
	e.isRefused("evaluate", `"expression": "frames++"`, "side effect")
	e.isRefused("evaluate", `"expression": "pixel 9,9", "context": "repl"`, "4x4")
	e.isRefused("variables", `"variablesReference": 99`, "99")
	ask[*dap.ReverseContinueResponse](e, "reverseContinue", "")
	e.stopsIn("step", "shrink")

	ask[*dap.RestartResponse](e, "restart", `"arguments": {"program": "tile.cl", "stopOnEntry": false}`)
	e.stopsIn("step", "make")
	scopes := ask[*dap.ScopesResponse](e, "scopes", `"frameId": 1`).Body.Scopes
	tile := ask[*dap.VariablesResponse](e, "variables", fmt.Sprintf(`"variablesReference": %d`, scopes[len(scopes)-1].VariablesReference)).Body.Variables[0]
	paged := fmt.Sprintf(`"variablesReference": %d, "filter": "indexed", "start": 5, "count": 2`, tile.VariablesReference)
	elements := ask[*dap.VariablesResponse](e, "variables", paged).Body.Variables
	if tile.IndexedVariables != 300 || len(elements) != 2 || elements[0].EvaluateName != "tile[5]" || elements[0].Value != "42" {
		t.Errorf("elements 5 and 6 of %+v are %+v", tile, elements)
	}

	ask[*dap.RestartResponse](e, "restart", `"arguments": {"program": "invert", "args": ["-k", "print.cl"]}`)
	reference := e.stopsIn("entry", "invert").Source.SourceReference
	if text := ask[*dap.SourceResponse](e, "source", fmt.Sprintf(`"sourceReference": %d`, reference)).Body.Content; !strings.Contains(text, "invert(") {
		t.Errorf("the built-in's source is %q", text)
	}
	for !strings.Contains(e.console, "hello\n") {
		receive[*dap.OutputEvent](e)
	}
	ask[*dap.DisconnectResponse](e, "disconnect", "")
	testkit.Must(t, e.adapter.Wait())
}

func TestDAPStopsInTheMiddleOfALongLoop(t *testing.T) {
	testkit.Slow(t, "it builds kernels that record themselves")
	dir := t.TempDir()
	testkit.Write(t, dir, "long.cl", `kernel void count(write_only image2d_t dst) {
    for (int i = 0; i < 100000; i++)
        if (i == 30000) write_imagef(dst, (int2)(0), (float4)(i));
}`)
	e := openEditor(t, dir, "-k long.cl --size 1x1 --pixel 0,0")
	ask[*dap.LaunchResponse](e, "launch", "")
	ask[*dap.ConfigurationDoneResponse](e, "configurationDone", "")
	e.stopsIn("entry", "count")
	breakpoints := fmt.Sprintf(`"source": {"path": %q}, "breakpoints": [{"line": 3, "condition": "i == 60000"}]`, dir+"/long.cl")
	ask[*dap.SetBreakpointsResponse](e, "setBreakpoints", breakpoints)
	ask[*dap.ContinueResponse](e, "continue", "")
	e.stopsIn("breakpoint", "count")

	// This expression first holds earlier, so its record has a further part in the middle.
	if got := ask[*dap.EvaluateResponse](e, "evaluate", `"expression": "i / 15000"`).Body.Result; got != "4" {
		t.Errorf("i / 15000 is %s at the breakpoint", got)
	}
	ask[*dap.DisconnectResponse](e, "disconnect", "")
	testkit.Must(t, e.adapter.Wait())
}

func TestDAPWithTheClientOfVSCode(t *testing.T) {
	testkit.Slow(t, "it builds kernels that record themselves")
	root := testkit.Root(t)
	modules := filepath.Join(root, "build", "dap-client", "node_modules")
	if _, err := os.Stat(modules); err != nil {
		t.Skip("@vscode/debugadapter-testsupport is not installed; ./test installs it if there is npm")
	}
	t.Setenv("NODE_PATH", modules)
	t.Setenv(runAsViewer, "1")
	script := filepath.Join(root, "cmd", "viewer", "testdata", "dap_session.js")
	if got := testkit.Run(t, debugFolder(t), "node", script, viewerPath(t)).String(); got != "done\n" {
		t.Errorf("the client has printed %q", got)
	}
}
