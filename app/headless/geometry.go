package headless

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
)

// geometrySource fills an .obj or .ply file with the scene that a buffer of positions belongs to.
type geometrySource struct{ *kernelBuffer }

// findGeometry returns the last scene of the named node. An empty name means the last scene of all.
func findGeometry(w *workspace.Workspace, name, file string) (dataSource, error) {
	for _, place := range slices.Backward(nodesNamed(w, name)) {
		for _, buffer := range slices.Backward(buffersOf(w.Chain()[place], place)) {
			if buffer.role == binding.Positions {
				return geometrySource{buffer}, nil
			}
		}
	}
	if name != "" {
		return nil, fmt.Errorf("--buffer %s=%s: a mesh takes the name of a node that makes geometry, and there is no such node", name, file)
	}
	return nil, fmt.Errorf("no kernel makes geometry, so there is no mesh to write to %s", file)
}

func (s geometrySource) read(e *engine.Engine, _ int) (*outputNumbers, error) {
	for _, stage := range slices.Backward(e.Plan.Stages) {
		if stage.Draw != nil && e.Plan.Resources[stage.Draw.Positions].Name == s.memoryName {
			geometry, err := e.ReadGeometry(stage.Draw)
			return &outputNumbers{mesh: geometry, notes: s.notesOnLostData()}, err
		}
	}
	return nil, fmt.Errorf("%s has drawn no geometry", s.node.Label())
}

func (s geometrySource) notesOnLostData() (notes []string) {
	if unread := s.node.UnreadMeshData(); unread != nil {
		notes = append(notes, "the written mesh lacks these parts of the input mesh: "+strings.Join(unread, ", "))
	}
	return notes
}
