package playback

import (
	"testing"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
)

func TestClockStandsWhileThePictureIsStill(t *testing.T) {
	doc := &workspace.Document{Workspace: &workspace.Workspace{FPS: 60}}
	p := NewPlayer(Dependencies{Document: doc, Engine: new(engine.Engine)})
	now := time.Now()
	p.clock.due = now.Add(-time.Hour)
	p.Update()

	// The picture starts to move a little later.
	frame, _ := p.clock.tick(timeline{period: p.period(), advancing: true}, now.Add(time.Second))
	if frame > 60 {
		t.Errorf("the clock jumped to frame %d", frame)
	}
}
