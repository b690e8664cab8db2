package app

import (
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/lang/source"
)

// ViewFinding brings the picture that a mistake concerns to the screen. It views the mistake's node, and stops at its frame.
func (v *Viewer) ViewFinding(f playback.Finding) {
	if f.Marks == nil && !f.Earlier {
		return
	}
	if v.Document.ViewedNode() != f.Node {
		v.Graph.View(f.Node.Output(0))
	}
	if v.Player.Animated() {
		v.Player.Play(false)
	}
	if f.Earlier {
		v.Player.Seek(f.Frame)
	}
}

// CanDebug reports whether a finding names a work-item or a pixel that the debugger can step through.
func CanDebug(f playback.Finding) bool {
	return f.Severity != kernelcheck.NotChecked && (len(f.WorkItem) == 2 || f.Pixel)
}

// DebugFinding opens the debugger at a finding's frame, work-item and line. CanDebug must hold for the finding.
func (v *Viewer) DebugFinding(f playback.Finding) {
	item := kerneldebug.AtPixel(f.X, f.Y)
	if len(f.WorkItem) == 2 {
		item = kerneldebug.WithID(f.WorkItem[0], f.WorkItem[1])
	}

	path, line, _ := source.SplitPlace(f.Place) // Without a line, the debugger opens at the first step.

	v.ViewFinding(f)
	v.Debugger.DebugLine(f.Node, v.launchOf(f), item, replay.Place{Path: path, Line: line})
}

// launchOf returns the number of the first launch of a finding's kernel, or zero if the plan has none.
func (v *Viewer) launchOf(f playback.Finding) int {
	node := v.engine.Graph.IndexOf(f.Node)
	if node < 0 {
		return 0
	}
	launches, _ := v.engine.Launches(node) // The debugger reports why a node has no launches.
	i := slices.IndexFunc(launches, func(l engine.Launch) bool { return l.Kernel == f.Kernel })
	if i < 0 {
		return 0
	}
	return launches[i].Number
}
