package ui

import (
	"example.com/kernelscope/internal/mesh/meshfile"
	"example.com/kernelscope/ui/filechooser"
)

// meshField names the file that a node's geometry starts from.
func (e nodeEditor) meshField() settingField {
	setMesh := func(path string) {
		if path == "" {
			e.ctx.viewer.Graph.RemoveMesh(e.node)
		} else {
			e.ctx.viewer.Inputs.LoadMesh(e.node, path)
		}
	}
	askForMesh := func() {
		e.ctx.chooseFile(fileRequest{
			title:    "Choose a mesh",
			options:  filechooser.Options{Verb: "Open", Filter: meshfile.HasExtension},
			onChosen: setMesh,
		})
	}
	return settingField{
		label: "Mesh", value: e.node.Spec.Mesh, hint: "none", help: "The .obj or .ply file that the geometry starts from",
		presets: func() []fieldPreset { return []fieldPreset{{title: "From a file…", run: askForMesh}} },
		apply:   setMesh,
	}
}
