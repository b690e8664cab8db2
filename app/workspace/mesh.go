package workspace

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/mesh"
	"example.com/kernelscope/internal/mesh/meshfile"
)

// MeshKernel is the built-in that shows a mesh for which the user has chosen no kernel.
const MeshKernel = "model"

// givenMesh is a mesh among the inputs on the command line.
type givenMesh struct {
	path string
	mesh *mesh.Mesh
}

// PicturePaths returns the inputs on the command line, without the meshes.
func (p Pipeline) PicturePaths() []string {
	return slices.DeleteFunc(slices.Clone(p.Inputs), meshfile.HasExtension)
}

// readGivenMeshes reads the meshes among the inputs on the command line.
func (w *Workspace) readGivenMeshes() error {
	for _, path := range w.Requested.Inputs {
		if !meshfile.HasExtension(path) {
			continue
		}
		m, err := meshfile.Read(path)
		if err != nil {
			return err
		}
		w.givenMeshes = append(w.givenMeshes, givenMesh{path, m})
	}
	return nil
}

// assignMeshes gives the nodes their meshes, once their kernels are bound. The meshes on the command line replace those of the
// pipeline file in order, and any further ones go to the other nodes that make geometry.
func (w *Workspace) assignMeshes(invalid InvalidValuePolicy) error {
	var named, unnamed []*Node
	for _, n := range w.Nodes {
		switch {
		case n.TakesMesh() && n.Spec.Mesh != "":
			named = append(named, n)
		case n.TakesMesh():
			unnamed = append(unnamed, n)
		case n.Spec.Mesh != "" && invalid != DropInvalid:
			return AtPlace(n.Spec.Places["mesh"], fmt.Errorf("%s makes no geometry, so it takes no mesh", n.Kernel.Name))
		}
	}

	takers := slices.Concat(named, unnamed)
	for i, given := range w.givenMeshes {
		if i < len(takers) {
			takers[i].SetMesh(given.path, given.mesh)
		} else if invalid != DropInvalid {
			const message = "%s is a mesh, and no kernel is left that makes geometry; start the chain with -k %s, or with a kernel that has positions"
			return UsageError{fmt.Errorf(message, given.path, MeshKernel)}
		}
	}
	for _, n := range named[min(len(w.givenMeshes), len(named)):] {
		m, err := meshfile.Read(n.Spec.Mesh)
		if err != nil {
			return AtPlace(n.Spec.Places["mesh"], err)
		}
		n.SetMesh(n.Spec.Mesh, m)
	}
	w.givenMeshes = nil
	return nil
}

// TakesMesh reports whether the node's own kernel has geometry that a mesh can seed.
func (n *Node) TakesMesh() bool { return n.Kernel != nil && n.Pipeline == nil && n.Kernel.TakesMesh() }

// UnreadMeshData names what the file of the node's mesh holds, and the node's geometry does not.
func (n *Node) UnreadMeshData() []string {
	if n.mesh == nil {
		return nil
	}
	return n.mesh.Unread
}

// SetMesh makes the node's geometry start from a mesh that was read from a path. With nil, the geometry starts from zeros again.
// The node keeps the mesh through any change of its kernel.
func (n *Node) SetMesh(path string, m *mesh.Mesh) {
	n.Spec.Mesh = path
	n.mesh = m
	if n.Kernel != nil {
		n.Kernel = n.Kernel.WithMesh(m)
	}
}

// NodeForMesh returns the node that should get a mesh which the user has opened, or nil if there is none. That is the last
// one with geometry on the way to the viewed picture. Built-ins that make their own shapes are passed over.
func (g *Graph) NodeForMesh() *Node {
	viewed := g.ViewedNode()
	if viewed == nil {
		return nil
	}
	for _, n := range slices.Backward(g.upstream(viewed)) {
		if n.Ref == MeshKernel || n.TakesMesh() && !n.BuiltIn() {
			return n
		}
	}
	return nil
}

// AddMeshNode appends a node that shows a mesh, and views it. Its kernel must then be built.
func (g *Graph) AddMeshNode() *Node {
	n := g.AddNodeAfterViewed(MeshKernel, nil)
	n.Spec.Inputs = []pipelinefile.Ref{}
	return n
}

// meshesGoInOrder reports whether the nodes would get their meshes back from the command line.
func meshesGoInOrder(nodes []*Node) bool {
	takers := slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return !n.TakesMesh() })
	firstWithout := slices.IndexFunc(takers, func(n *Node) bool { return n.mesh == nil })
	return firstWithout < 0 || !slices.ContainsFunc(takers[firstWithout:], func(n *Node) bool { return n.mesh != nil })
}
