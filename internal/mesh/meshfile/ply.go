package meshfile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/EliCDavis/polyform/formats/ply"

	"example.com/kernelscope/internal/mesh"
)

// The names of a vertex's properties.
var (
	plyPosition = []string{"x", "y", "z"}
	plyNormal   = []string{"nx", "ny", "nz"}
	plyColor    = []string{"red", "green", "blue", "alpha"}
)

// plyReader builds a mesh from the rows of a PLY file's elements.
type plyReader struct {
	*plyValues
	mesh        *mesh.Mesh
	vertexCount int64    // as the header gives it, since faces may come before the vertices
	corners     []uint32 // of all faces
	faceSizes   []int
}

// plyRow holds the numbers of each property of one row. A property that is not a list has one number.
type plyRow [][]float64

func decodePLY(path string, data []byte) (*mesh.Mesh, error) {
	values, elements, err := openPLY(path, data)
	if err != nil {
		return nil, err
	}
	r := plyReader{plyValues: values, mesh: new(mesh.Mesh)}
	for _, element := range elements {
		if err := r.checkCount(element); err != nil {
			return nil, fmt.Errorf("%s: element %s: %w", path, element.Name, err)
		}
	}
	for _, element := range elements {
		if err := r.readElement(element); err != nil {
			return nil, err
		}
	}
	if err := r.checkEnd(); err != nil {
		return nil, err
	}
	addFaces(r.mesh, r.corners, r.faceSizes)
	return r.mesh, nil
}

// checkCount refuses a count that the file cannot hold, before any row is read.
func (r *plyReader) checkCount(element ply.Element) error {
	if element.Name == "vertex" {
		r.vertexCount += element.Count
	}
	switch {
	case element.Count < 0:
		return fmt.Errorf("its count is %d", element.Count)
	case element.Name == "vertex" && element.Count != r.vertexCount:
		return errors.New("the header has it twice")
	case r.vertexCount > mesh.MaxVertices:
		return tooManyVertices(r.vertexCount)
	case element.Count > int64(r.bytesLeft()):
		return fmt.Errorf("the header lists %d, and only %d bytes follow it", element.Count, r.bytesLeft())
	}
	return nil
}

func (r *plyReader) readElement(element ply.Element) error {
	if element.Count == 0 {
		return nil
	}
	addRow, err := r.rowHandler(element)
	if err != nil {
		return fmt.Errorf("%s: element %s: %w", r.path, element.Name, err)
	}

	row := make(plyRow, len(element.Properties))
	for i := range element.Count {
		err := r.readRow(element, row)
		if err == nil {
			err = addRow(row)
		}
		if err != nil {
			return fmt.Errorf("%s: %s %d of %d: %w", r.place(), element.Name, i+1, element.Count, err)
		}
	}
	return nil
}

func (r *plyReader) readRow(element ply.Element, row plyRow) (err error) {
	start := r.offset
	for i, property := range element.Properties {
		row[i], err = r.readProperty(property, row[i][:0])
		if err != nil {
			return err
		}
	}
	return r.endRow(start)
}

// readProperty appends a property's numbers.
func (r *plyReader) readProperty(property ply.Property, numbers []float64) ([]float64, error) {
	list, isList := property.(ply.ListProperty)
	if !isList {
		number, err := r.next(scalarType(property))
		return append(numbers, number), err
	}

	length, err := r.next(list.CountType)
	if length < 0 || length != math.Trunc(length) || length > max(float64(r.bytesLeft()), maxCorners) {
		return nil, fmt.Errorf("%s cannot be a list of %.10g numbers", list.Name(), length)
	}
	for err == nil && len(numbers) < int(length) {
		var number float64
		number, err = r.next(list.ListType)
		numbers = append(numbers, number)
	}
	return numbers, err
}

func (r *plyReader) noteUnreadProperties(element ply.Element, usedColumns []int) {
	for column, property := range element.Properties {
		if !slices.Contains(usedColumns, column) {
			r.mesh.NoteUnread("property " + property.Name())
		}
	}
}

// scalarType returns "" for a list.
func scalarType(property ply.Property) ply.ScalarPropertyType {
	scalar, _ := property.(ply.ScalarProperty)
	return scalar.Type
}

// rowHandler returns the function that adds a row of the element to the mesh. It passes over the rows of other elements.
func (r *plyReader) rowHandler(element ply.Element) (func(plyRow) error, error) {
	indices := slices.IndexFunc(element.Properties, func(p ply.Property) bool {
		return p.Name() == "vertex_indices" || p.Name() == "vertex_index"
	})
	switch {
	case len(element.Properties) == 0:
		return nil, errors.New("it has no properties")
	case element.Name == "vertex":
		return r.vertexHandler(element)
	case element.Name != "face" && element.Name != "tristrips":
		r.mesh.NoteUnread("element " + element.Name)
		return func(plyRow) error { return nil }, nil
	case indices < 0:
		return nil, errors.New("it has no property vertex_indices")
	}

	r.noteUnreadProperties(element, []int{indices})
	if element.Name == "face" {
		return func(row plyRow) error { return r.addFace(row[indices]...) }, nil
	}
	return func(row plyRow) error { return r.addStrips(row[indices]) }, nil
}

func (r *plyReader) vertexHandler(element ply.Element) (func(plyRow) error, error) {
	position := columnsOf(element, plyPosition)
	normal := columnsOf(element, plyNormal)
	color := columnsOf(element, plyColor)
	if len(position) < 3 {
		return nil, errors.New("it lacks one of the properties x, y and z")
	}
	used := slices.Concat(position, normal, color)
	r.noteUnreadProperties(element, used)

	return func(row plyRow) error {
		for _, column := range used {
			if v := row[column][0]; math.IsNaN(v) || math.Abs(v) > math.MaxFloat32 {
				return fmt.Errorf("%s is %g, which is not a finite float", element.Properties[column].Name(), v)
			}
		}
		m := r.mesh
		m.Positions = append(m.Positions, row.vector(position))
		if len(normal) == 3 {
			m.Normals = append(m.Normals, row.vector(normal))
		}
		if len(color) >= 3 {
			m.Colors = append(m.Colors, row.color(element, color))
		}
		return nil
	}, nil
}

// columnsOf returns the indices of the named properties, up to the first name that the element lacks or has as a list.
func columnsOf(element ply.Element, names []string) (columns []int) {
	for _, name := range names {
		i := slices.IndexFunc(element.Properties, func(p ply.Property) bool {
			return (p.Name() == name || p.Name() == "diffuse_"+name) && scalarType(p) != ""
		})
		if i < 0 {
			break
		}
		columns = append(columns, i)
	}
	return columns
}

func (row plyRow) vector(columns []int) (v mesh.Vector) {
	for axis, column := range columns {
		v[axis] = float32(row[column][0])
	}
	return v
}

func (row plyRow) color(element ply.Element, columns []int) [4]float32 {
	color := [4]float32{3: 1}
	for channel, column := range columns {
		color[channel] = float32(row[column][0] / plyWhite(scalarType(element.Properties[column])))
	}
	return color
}

// plyWhite returns the value of white in a colour of that type.
func plyWhite(kind ply.ScalarPropertyType) float64 {
	switch kind {
	case ply.Float, ply.Double:
		return 1
	case ply.UShort:
		return math.MaxUint16
	default:
		return math.MaxUint8
	}
}

// addStrips adds triangle strips, each of which ends at an index of -1.
func (r *plyReader) addStrips(indices []float64) (err error) {
	length := 0 // of the current strip
	for i := 0; err == nil && i < len(indices); i++ {
		length++
		switch {
		case indices[i] == -1:
			length = 0
		case length < 3:
		case length%2 == 1:
			err = r.addFace(indices[i-2], indices[i-1], indices[i])
		default:
			err = r.addFace(indices[i-1], indices[i-2], indices[i])
		}
	}
	return err
}

func (r *plyReader) addFace(corners ...float64) error {
	for _, vertex := range corners {
		if vertex < 0 || vertex >= float64(r.vertexCount) || vertex != math.Trunc(vertex) {
			return fmt.Errorf("it uses vertex %.10g, and the file has %d, which count from 0", vertex, r.vertexCount)
		}
		r.corners = append(r.corners, uint32(vertex))
	}
	r.faceSizes = append(r.faceSizes, len(corners))
	return checkCorners(len(corners))
}
