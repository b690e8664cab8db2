package debugadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-dap"

	"example.com/kernelscope/app/debugsession"
	"example.com/kernelscope/compute/kerneldebug"
)

// launchArguments is an editor's launch configuration. Editors add keys of their own, which are ignored.
type launchArguments struct {
	Program     string    `json:"program"` // A kernel as for -k, or a pipeline file.
	Args        []string  `json:"args"`    // Further flags of viewer debug.
	Cwd         string    `json:"cwd"`
	Pixel       flagValue `json:"pixel"`
	Item        flagValue `json:"item"`
	Node        flagValue `json:"node"`
	Pass        flagValue `json:"pass"`
	StopOnEntry *bool     `json:"stopOnEntry"` // nil stops there if no breakpoint is hit
	NoDebug     bool      `json:"noDebug"`
}

// flagValue is the text of a flag's value. In JSON it may also be a number, or a list of numbers that stands for X,Y.
type flagValue string

func (v *flagValue) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(v)) != nil {
		*v = flagValue(strings.Join(strings.Fields(strings.Trim(string(data), "[]")), ""))
	}
	return nil
}

func (s *Server) launchWith(ctx context.Context, arguments json.RawMessage) error {
	var launch launchArguments
	if len(arguments) > 0 {
		if err := json.Unmarshal(arguments, &launch); err != nil {
			return explainJSON(err)
		}
	}
	s.launch = launch
	return s.openSession(ctx)
}

func explainJSON(err error) error {
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrongType.Field != "" {
		return fmt.Errorf("the launch configuration's %q cannot be a JSON %s", wrongType.Field, wrongType.Value)
	}
	return fmt.Errorf("the launch configuration is not valid: %w", err)
}

// restart reads the sources again, with the editor's new configuration if it has sent one.
func (s *Server) restart(ctx context.Context, arguments json.RawMessage) error {
	var restart struct{ Arguments json.RawMessage }
	if json.Unmarshal(arguments, &restart) == nil && restart.Arguments != nil {
		return s.launchWith(ctx, restart.Arguments)
	}
	return s.openSession(ctx)
}

func (s *Server) openSession(ctx context.Context) error {
	if err := os.Chdir(s.launch.folder(s.home)); err != nil {
		return fmt.Errorf("cwd: %w", err)
	}
	options, err := s.options()
	if err != nil {
		return err
	}
	s.closeSession()
	s.session, err = debugsession.Open(ctx, options)
	if err != nil {
		return err
	}

	s.sources = sourcesOf(s.session)
	s.client.log(s.session.Frame.Device.String())
	for _, warning := range s.session.Frame.Warnings {
		s.client.log("warning: " + warning)
	}
	s.workItemChanged()
	if s.configured {
		s.start()
	}
	return nil
}

// folder returns the folder that the launch's paths are relative to. home is the folder in which the adapter has started.
func (l *launchArguments) folder(home string) string {
	if filepath.IsAbs(l.Cwd) {
		return l.Cwd
	}
	return filepath.Join(home, cmp.Or(l.Cwd, "."))
}

// options returns the options for the launch. Its keys win over its flags.
func (s *Server) options() (options debugsession.Options, err error) {
	launch := &s.launch
	options, err = s.configure(launch.Program, launch.Args)
	if err != nil {
		return options, err
	}
	options.Node = cmp.Or(string(launch.Node), options.Node)
	options.Pass = cmp.Or(string(launch.Pass), options.Pass)
	switch {
	case launch.Pixel != "" && launch.Item != "":
		err = errors.New("the launch configuration has both a pixel and an item; give one")
	case launch.Pixel != "":
		options.Item, err = debugsession.ParsePixel(string(launch.Pixel))
	case launch.Item != "":
		options.Item, err = debugsession.ParseItem(string(launch.Item))
	}
	return options, err
}

// selectWorkItem moves to the start of another work-item's record.
func (s *Server) selectWorkItem(item kerneldebug.WorkItem) error {
	if err := s.session.Select(item); err != nil {
		return err
	}
	s.workItemChanged()
	s.stopAt(s.position, dap.StoppedEventBody{Reason: "entry"})
	return nil
}

// workItemChanged tells the editor of new records, and goes to their start.
func (s *Server) workItemChanged() {
	s.position = debugsession.Position{}
	s.containers = nil
	s.passOnConditions()
	for _, note := range s.session.Notes {
		s.client.log("note: " + note)
	}
	s.verifyBreakpoints()
}

func (s *Server) finishConfiguration() {
	if !s.configured && s.session != nil {
		s.start()
	}
	s.configured = true
}

func (s *Server) terminate() {
	s.closeSession()
	s.client.queue(&dap.TerminatedEvent{Event: newEvent("terminated")})
}

func (s *Server) closeSession() {
	if s.session != nil {
		s.session.Close()
		s.session = nil
	}
}
