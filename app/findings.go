package app

import "example.com/kernelscope/app/playback"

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
