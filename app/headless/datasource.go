package headless

import (
	"fmt"
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/mesh"
	"example.com/kernelscope/internal/mesh/meshfile"
)

// dataSource fills an output with numbers in place of one of the pipeline's pictures.
type dataSource interface {
	// planned returns the result that makes the plan run the source's node.
	planned() workspace.ResultFormat
	// read waits for the numbers of the frame that has just run. result is the plan's resource for planned.
	read(e *engine.Engine, result int) (*outputNumbers, error)
}

// snapshotSource is a dataSource that reads the snapshot of a launch.
type snapshotSource interface {
	dataSource
	// chooseLaunch finds the launch in a new plan.
	chooseLaunch(e *engine.Engine) (engine.Launch, error)
}

// outputNumbers is what a dataSource has read. One of table, picture and mesh is set.
type outputNumbers struct {
	table   *numberTable
	picture *imagefile.DataPicture
	mesh    *mesh.Mesh
	notes   []string
}

// numberTable is the contents of a buffer, row by row.
type numberTable struct {
	columns int
	samples pixel.SampleType
	data    []byte
}

// save returns the notes of both the source and the file. depth is the user's choice for pictures, or zero.
func (d *outputNumbers) save(name string, depth pixel.SampleType) (notes []string, err error) {
	if d.mesh != nil {
		return d.notes, meshfile.Write(name, d.mesh)
	}
	if d.table != nil {
		return d.notes, imagefile.WriteArray(name, d.table.columns, d.table.samples, d.table.data)
	}
	notes, err = imagefile.WriteData(name, d.picture, depth)
	return slices.Concat(d.notes, notes), err
}

var samplesOfScalars = map[string]pixel.SampleType{
	"uchar": pixel.SamplesUint8, "ushort": pixel.SamplesUint16, "uint": pixel.SamplesUint32, "ulong": pixel.SamplesUint64,
	"char": pixel.SamplesInt8, "short": pixel.SamplesInt16, "int": pixel.SamplesInt32, "long": pixel.SamplesInt64,
	"half": pixel.SamplesHalf, "float": pixel.SamplesFloat, "double": pixel.SamplesDouble, "bool": pixel.SamplesUint8,
}

// pictureOf describes values as a picture with a channel for each component. The picture shares their memory.
func pictureOf(values *kerneldebug.PixelValues) *imagefile.DataPicture {
	picture := &imagefile.DataPicture{
		Size: values.Size, Channels: channelNames(values.Components), Samples: samplesOfScalars[values.Scalar], Data: values.Data,
	}
	switch {
	case values.Scalar == "bool":
		picture.Meaning = imagefile.Booleans
	case values.Format != pixel.Format{} && !values.Format.Integer():
		picture.Meaning = imagefile.Fractions
	}
	return picture
}

// channelNames names a vector's components R, G, B and A, and then s4 to sf as OpenCL does. A scalar is Y.
func channelNames(components int) []string {
	if components == 1 {
		return []string{"Y"}
	}
	names := []string{"R", "G", "B", "A"}
	for i := len(names); i < components; i++ {
		names = append(names, fmt.Sprintf("s%x", i))
	}
	return names[:components]
}
