package workspace

import (
	"bytes"
	"path/filepath"
	"sync"

	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/assets"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
)

// The samples stand in for a picture or a table that the user has not given. These are their files' names.
const (
	samplePicture = "sample.jpg"
	sampleTable   = "sample.cube"
)

// sampleTableText turns shadows blue and highlights gold.
const sampleTableText = "LUT_3D_SIZE 2\n0 .08 .22\n1 .25 .1\n.3 .8 .3\n1 .9 .2\n0 .3 .7\n.8 .35 .6\n.3 .85 .85\n1 .95 .75\n"

var decodeSample = sync.OnceValues(func() (*pixel.Image, error) { return imagefile.Decode(assets.Sample) })

// SampleInput returns the sample picture. All callers share its pixels, which must not be changed.
func SampleInput() (Input, error) {
	picture, err := decodeSample()
	return Input{Name: "the sample picture", Picture: picture}, err
}

// samplePath returns the path that stands for a sample in a pipeline's text.
func samplePath(name string) string { return filepath.Join(userfiles.StateFolder(), name) }

// writeSample puts a sample into a folder, and returns its path. It never replaces another file.
func writeSample(name, folder string) (string, error) {
	data := assets.Sample
	if name == sampleTable {
		data = []byte(sampleTableText)
	}
	path := filepath.Join(folder, name)
	if old, err := files.Read(path, int64(len(data))); err == nil && bytes.Equal(old, data) {
		return path, nil
	}
	path = files.UnusedName(path, nil)
	return path, files.WriteInPrivateFolder(path, data)
}

// WriteSamples writes the samples that a pipeline uses into a folder, and points the pipeline at those copies.
func WriteSamples(file *pipelinefile.Document, folder string) error {
	for i, in := range file.Inputs {
		if in.File != samplePath(samplePicture) {
			continue
		}
		path, err := writeSample(samplePicture, folder)
		if err != nil {
			return err
		}
		file.Inputs[i].File = path
	}

	for _, node := range file.Nodes {
		for i, entry := range node.Set {
			if entry.Text != "@"+samplePath(sampleTable) {
				continue
			}
			path, err := writeSample(sampleTable, folder)
			if err != nil {
				return err
			}
			node.Set[i].Text = "@" + path
		}
	}
	return nil
}

// UseSampleTables gives the sample table to each table argument that has no value. If that fails, the planner asks the user
// for a table.
func (n *Node) UseSampleTables() {
	for i, option := range n.Kernel.Options {
		if option.Role != binding.Table || n.optionValues[i].Bytes != nil {
			continue
		}
		if path, err := writeSample(sampleTable, userfiles.StateFolder()); err == nil {
			_ = n.setByName(option.Param.Name, "@"+path, "")
		}
	}
}
