package replay

import (
	"encoding/binary"
	"fmt"
	"math"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/instrument"
)

// This file works out the pixels that the accesses of a record have used.

// PictureLayout is the layout of an argument that holds a picture.
type PictureLayout struct {
	// Size includes a Border on each side, which repeats the picture's edge.
	Size, Border pixel.Size
	// PixelBytes is the distance between two pixels of a buffer.
	PixelBytes int
}

// addPixel notes an access to a pixel of an object, if the object is a picture.
func (r *replayer) addPixel(object, x, y int, isWrite bool) {
	param := r.table.Objects[object].Param
	picture, isPicture := r.record.Pictures[param]
	if !isPicture || x < 0 || y < 0 || x >= picture.Size.W || y >= picture.Size.H {
		return
	}
	access := PixelAccess{Argument: param}
	access.X = min(max(x-picture.Border.W, 0), picture.Size.W-2*picture.Border.W-1)
	access.Y = min(max(y-picture.Border.H, 0), picture.Size.H-2*picture.Border.H-1)

	list := &r.Reads
	if isWrite {
		list = &r.Writes
		access.Step = 1
	}
	if !r.pixels[access] {
		r.pixels[access] = true
		access.Step = max(len(r.Steps)-1, 0)
		*list = append(*list, access)
	}
}

func (r *replayer) accessBuffer(object int, offset int64, bytes int, isWrite bool) {
	picture := r.record.Pictures[r.table.Objects[object].Param]
	if picture.PixelBytes == 0 {
		return
	}
	for index := int(offset) / picture.PixelBytes; index*picture.PixelBytes < int(offset)+bytes; index++ {
		r.addPixel(object, index%picture.Size.W, index/picture.Size.W, isWrite)
	}
}

func (r *replayer) accessImage(event *instrument.RecordEvent, entry instrument.RecordEntry) {
	var access instrument.ImageAccess
	used, err := binary.Decode(entry.Data, binary.NativeEndian, &access)
	object := int(entry.A)
	if err != nil || object >= len(r.table.Objects) {
		return
	}
	name := r.table.Objects[object].Name
	isWrite := event.Kind == instrument.ImageWrite
	if isWrite {
		r.addSet(event, r.literal(name, event.Type, entry.Data[used:]))
	}

	sampling := instrument.SamplingOf(entry.B)
	for _, y := range texels(access.At[1], int(access.Size[1]), sampling) {
		for _, x := range texels(access.At[0], int(access.Size[0]), sampling) {
			r.addPixel(object, x, y, isWrite)
		}
	}

	outside := func(axis int) bool { return access.At[axis] < 0 || access.At[axis] >= float32(access.Size[axis]) }
	if (isWrite || entry.B == instrument.NoSampler) && (outside(0) || outside(1)) {
		verb := map[bool]string{false: "reads", true: "writes"}[isWrite]
		description := fmt.Sprintf("%s %s at (%g, %g), outside its %dx%d pixels", verb, name, access.At[0], access.At[1], access.Size[0], access.Size[1])
		r.noteFault(placeOf(&r.info.Steps[r.siteOf(event)]), description)
	}
}

// texels returns the columns or rows that have a weight in a read at one coordinate. They may lie outside the image.
func texels(coordinate float32, size int, sampling pixel.Sampling) (indices []int) {
	at := float64(coordinate)
	if sampling.Normalized {
		at *= float64(size)
	}
	if sampling.Linear {
		at -= 0.5
	}
	if size <= 0 || !(math.Abs(at) < math.MaxInt32) {
		return nil
	}

	first := int(math.Floor(at))
	indices = []int{first}
	if sampling.Linear && at != float64(first) {
		indices = append(indices, first+1)
	}
	for i, index := range indices {
		inPeriod := (index%(2*size) + 2*size) % (2 * size)
		switch sampling.Outside {
		case pixel.ClampToEdge:
			indices[i] = min(max(index, 0), size-1)
		case pixel.Repeat:
			indices[i] = inPeriod % size
		case pixel.Mirror:
			indices[i] = min(inPeriod, 2*size-1-inPeriod)
		default:
		}
	}
	return indices
}
