package debugger

import (
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

// This file lets the debugger change what the window views, and change it back at the end.

func (s *Session) viewNode(node *workspace.Node) {
	if s.deps.Document.ViewedNode() != node {
		s.view(node.Output(0))
	}
}

// view makes the window show a node's output or an input.
func (s *Session) view(ref pipelinefile.Ref) {
	doc := s.deps.Document
	before := doc.Viewed()
	if !doc.View(ref) {
		return
	}
	if s.on && !s.choseView(before) {
		s.usersView = &before
	}
	s.ownView = ref
	s.deps.Player.Replan()
	s.deps.Loop.Redraw()
}

// choseView reports whether a viewed picture is the debugger's choice, and not the user's.
func (s *Session) choseView(viewed pipelinefile.Ref) bool {
	return s.usersView != nil && viewed.String() == s.ownView.String()
}

func (s *Session) restoreView() {
	doc := s.deps.Document
	if s.usersView == nil {
		return
	}
	node := doc.NodeNamed(s.usersView.Name)
	exists := node != nil && node.Kernel != nil && (s.usersView.Port == "" || slices.Contains(node.Kernel.Outputs, s.usersView.Port))
	if exists && s.choseView(doc.Viewed()) {
		s.view(*s.usersView)
	}
	s.usersView = nil
}
