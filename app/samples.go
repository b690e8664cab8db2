package app

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"example.com/kernelscope/assets"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/userdir"
)

// What stands in for a picture or a table that the user has not given.
const (
	samplePicture = "sample.jpg"
	sampleTable   = "sample.cube"
)

var sample = sync.OnceValues(func() (*pixel.Image, error) { return imagefile.Decode(assets.Sample) })

func sampleInput() (Input, error) {
	picture, err := sample()
	return Input{Name: "the sample picture", picture: picture}, err
}

func stateFolder() string {
	return cmp.Or(userdir.State(), filepath.Join(os.TempDir(), fmt.Sprint("kernelscope-", os.Getuid())))
}

// sampleFile is where a sample is written when a command or a pipeline file must name it.
func sampleFile(name string) string { return filepath.Join(stateFolder(), name) }

func sampleBytes(name string) []byte {
	if name == samplePicture {
		return assets.Sample
	}
	const blueToGold = "LUT_3D_SIZE 2\n0 .08 .22\n1 .25 .1\n.3 .8 .3\n1 .9 .2\n0 .3 .7\n.8 .35 .6\n.3 .85 .85\n1 .95 .75\n"
	return []byte(blueToGold)
}

// writeSample puts a sample into a folder, and never over another file.
func writeSample(name, folder string) (string, error) {
	path := filepath.Join(folder, name)
	data := sampleBytes(name)
	if old, err := files.Read(path, int64(len(data))); err == nil && bytes.Equal(old, data) {
		return path, nil
	}
	path = files.Unused(path, nil)
	return path, files.WriteOwn(path, data)
}

// lendTables gives the sample table to the arguments that have none.
func (n *Node) lendTables() {
	for i, o := range n.Kernel.Options {
		if o.Role == binding.Table && n.data[i].Bytes == nil {
			if path, err := writeSample(sampleTable, stateFolder()); err == nil {
				_ = n.set(o.Param.Name, "@"+path, "") // without it, the planner asks for one
			}
		}
	}
}
