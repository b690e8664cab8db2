package binding

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/kernelscope/internal/image/cube"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/sys/files"
)

// readFile reads an option's value from a file: a .cube table, numbers as text, or else raw bytes.
func (o Option) readFile(path string) (d OptionValue, err error) {
	extension := strings.ToLower(filepath.Ext(path))
	if o.Role == Table || extension == ".cube" {
		table, err := cube.Read(path)
		if err != nil {
			return d, err
		}
		d, err = o.fromTable(table)
		if err != nil {
			return d, fmt.Errorf("%s: %w", path, err)
		}
		return d, nil
	}

	data, err := files.Read(path, maxListBytes)
	if err != nil {
		return d, err
	}
	text := ""
	isText := false
	if !o.Param.Type.Opaque() && extension != ".bin" && extension != ".raw" {
		text, isText = files.DecodeText(data)
	}

	size := o.elementBytes()
	namedAsText := !o.Param.Type.Opaque() && slices.Contains([]string{".txt", ".csv", ".tsv"}, extension)
	switch {
	case namedAsText && !isText:
		return d, fmt.Errorf("%s is not text; save it as UTF-8, or give raw bytes the ending .bin", path)
	case namedAsText || isText && !strings.ContainsRune(text, utf8.RuneError):
		d, err = o.parseListFile(text, extension)
		if err != nil {
			return d, fmt.Errorf("%s: %w", path, err)
		}
		return d, nil
	case o.Role == Struct && len(data) != size:
		return d, fmt.Errorf("%s has %d bytes, and %s takes %d on this device, padding included", path, len(data), o.Param.Type, size)
	case len(data) == 0 || len(data)%size != 0:
		return d, fmt.Errorf("%s has %d bytes, which is no whole number of %s of %d bytes", path, len(data), o.Param.Type.Element(), size)
	}
	return OptionValue{Bytes: data, Count: len(data) / size}, nil
}

// fromTable encodes a .cube table. A pointer with the Table role gets the whole table, in the layout that
// kernels/lut.cl reads. Any other argument gets only the entries of the cube, or else of the curve.
func (o Option) fromTable(table *cube.Table) (OptionValue, error) {
	t := o.Param.Type
	grid := table.Cube
	if grid.Size == 0 {
		grid = table.Curve
	}
	vector := signature.Type{Base: "float", Width: 4}

	switch {
	case o.Role == Table && t.Pointer:
		curve := table.Curve
		cube := table.Cube
		head := []float32{float32(curve.Size), float32(cube.Size), 0}
		return encodeList(vector, widen(slices.Concat(head, curve.Min[:], curve.Max[:], cube.Min[:], cube.Max[:], curve.RGB, cube.RGB), 4)), nil
	case table.Cube.Size > 0 && table.Curve.Size > 0, grid.Min != [3]float32{}, grid.Max != [3]float32{1, 1, 1}:
		return OptionValue{}, fmt.Errorf("it has a shaper or a domain other than 0 to 1, such as that of LUT_IN_VIDEO_RANGE, which %s cannot carry; use -k lut", o.Param.Name)
	case t.Image() && table.Cube.Size == 0:
		return OptionValue{}, fmt.Errorf("it is a 1D table, and %s is a 3D image; use -k lut", o.Param.Name)
	case t.Image():
		t = vector
	case t.Base != "float" || t.Width == 2 || t.Width > 4:
		return OptionValue{}, fmt.Errorf("a table's entries are float, float3 or float4, and %s is %v", o.Param.Name, t)
	}

	d := encodeList(t, widen(grid.RGB, max(t.Width, 3)))
	d.Side = grid.Size
	return d, nil
}

// widen gives each RGB triple 3 or 4 components. A fourth component is 1.
func widen(rgb []float32, components int) []float64 {
	values := make([]float64, 0, len(rgb)/3*components)
	for c := range slices.Chunk(rgb, 3) {
		values = append(values, []float64{float64(c[0]), float64(c[1]), float64(c[2]), 1}[:components]...)
	}
	return values
}
