package plan

import (
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
)

// addMeshSeed adds the step that copies a part of a mesh into a persistent buffer whenever the node starts. It reports
// whether the scene has a mesh that fills the buffer. The scene may be nil.
func (p *nodePlanner) addMeshSeed(scene *binding.Scene, buffer string, resource int) bool {
	seed := scene.Seed()
	if seed == nil {
		return false
	}
	p.alloc.resources[resource].MeshStamp = seed.Stamp
	contents := seed.Contents[buffer]
	if contents == nil {
		return false
	}

	list := p.alloc.addList("the mesh for "+p.node.memoryName(buffer), BytesLayout(len(contents)), contents)
	p.recorder.addStep(Step{Every: p.node.restartInterval(), Copy: &[2]int{list, resource}})
	return true
}

// addFileColors makes the buffer from which a mesh's own colours are drawn, if the node has none for them.
func (p *nodePlanner) addFileColors(scene *binding.Scene) {
	name := p.node.memoryName(binding.FileColors)
	if _, made := p.alloc.named[name]; made || scene.Seed() == nil || scene.Seed().Contents[binding.FileColors] == nil {
		return
	}
	layout := Layout{Size: scene.Grid, Storage: Buffer, Element: pixel.RGBA32F.Bytes()}
	p.alloc.named[name] = p.alloc.add(Resource{Name: name, Lifetime: State, Layout: layout, GL: true})
	p.addMeshSeed(scene, binding.FileColors, p.alloc.named[name])
}

// newDraw returns the drawing of a scene, without its task and its resources. A mesh is scaled to fit the camera's first view.
func newDraw(scene *binding.Scene) *Draw {
	draw := &Draw{Style: scene.Style, Grid: scene.Grid, Colors: none, Normals: none, Unit: 1}
	if seed := scene.Seed(); seed != nil {
		draw.FromMesh = true
		draw.Triangles = seed.Triangles
		draw.Center = seed.Bounds.Center
		draw.Unit = seed.Bounds.Radius
	}
	return draw
}
