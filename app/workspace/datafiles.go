package workspace

import (
	"context"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/mesh/meshfile"
	"example.com/kernelscope/internal/sys/files"
)

// DataFile is one use of a file that the workspace holds in memory: an input, a table, a list, a picture option or a mesh.
type DataFile struct {
	Name  string      // A path, or the pattern of a sequence.
	Stamp files.Stamp // The file's stamp when it was read.
	// Reread may run on any goroutine. The function that it returns puts the new contents into the workspace, unless the
	// user has replaced the old contents meanwhile. That is not an edit, since the pipeline's text stays the same.
	Reread func(context.Context) (install func(), err error)
}

// DataFiles lists the data files of the workspace and of its sub-pipelines.
func (w *Workspace) DataFiles() (all []DataFile) {
	for _, in := range w.Inputs {
		if in.Footage != nil && !in.Footage.Pipe {
			all = append(all, w.inputFile(in))
		}
	}
	for _, n := range w.AllNodes() {
		for i, value := range n.optionValues {
			if value.File() != "" {
				all = append(all, n.optionFile(i))
			}
		}
		if n.mesh != nil {
			all = append(all, n.meshFile())
		}
	}
	return all
}

func (g *Graph) inputFile(old Input) DataFile {
	return DataFile{Name: old.Name, Stamp: old.stamp, Reread: func(ctx context.Context) (func(), error) {
		fresh := Input{Name: old.Name, Place: old.Place, Layer: old.Layer, IsData: old.IsData}
		err := fresh.Read(ctx)
		return func() {
			for i, in := range g.Inputs {
				if in.Name == old.Name && in.Options() == old.Options() && in.stamp == old.stamp {
					g.ReplaceInput(i, fresh)
				}
			}
		}, err
	}}
}

func (n *Node) optionFile(index int) DataFile {
	kernel := n.Kernel
	option := kernel.Options[index]
	old := n.optionValues[index]
	return DataFile{Name: old.File(), Stamp: old.Stamp, Reread: func(context.Context) (func(), error) {
		fresh, err := option.Parse(old.Text, "")
		if err == nil && option.Role == binding.PictureFile {
			fresh.Picture, err = imagefile.Read(fresh.File())
		}
		return func() {
			if n.Kernel == kernel && n.optionValues[index].Text == old.Text {
				n.optionValues = slices.Clone(n.optionValues) // Copies of the node may share the old values.
				n.optionValues[index] = fresh
				n.followListLengths()
			}
		}, err
	}}
}

func (n *Node) meshFile() DataFile {
	path := n.Spec.Mesh
	old := n.mesh
	return DataFile{Name: path, Stamp: old.Stamp, Reread: func(context.Context) (func(), error) {
		fresh, err := meshfile.Read(path)
		return func() {
			if n.mesh == old {
				n.SetMesh(path, fresh)
			}
		}, err
	}}
}
