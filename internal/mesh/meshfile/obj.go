package meshfile

// #cgo CXXFLAGS: -std=c++17
// #include "obj_shim.h"
import "C"

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"example.com/kernelscope/internal/mesh"
)

func decodeOBJ(path string, data []byte) (*mesh.Mesh, error) {
	m := new(mesh.Mesh)
	text, faceSizes, err := checkedOBJ(path, data, m)
	if err != nil {
		return nil, err
	}
	file := C.obj_parse((*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.size_t(len(text)))
	if file == nil {
		return nil, fmt.Errorf("%s: there is not enough memory to read it", path)
	}
	defer C.obj_free(file)
	if file.error != nil {
		return nil, fmt.Errorf("%s: %s", path, strings.TrimSpace(C.GoString(file.error)))
	}

	m.Positions = slices.Clone(vectorsAt(file.positions, file.vertex_count))
	if file.color_count == file.vertex_count {
		m.Colors = objColors(vectorsAt(file.colors, file.color_count))
	}
	normals := vectorsAt(file.normals, file.normal_count)
	if mesh.IndexNotFinite(m.Positions) >= 0 || mesh.IndexNotFinite(normals) >= 0 { // The library makes NaN of 0e999.
		return nil, fmt.Errorf("%s: a number has too large an exponent", path)
	}
	corners := addNormals(m, unsafe.Slice(file.corners, file.corner_count), normals)
	addFaces(m, corners, faceSizes)
	return m, nil
}

func vectorsAt(floats *C.float, count C.size_t) []mesh.Vector {
	return unsafe.Slice((*mesh.Vector)(unsafe.Pointer(floats)), count)
}

// objColors makes colours opaque. Most programs write them from 0 to 1, and a few from 0 to 255.
func objColors(rgb []mesh.Vector) (colors [][4]float32) {
	white := float32(1)
	if slices.ContainsFunc(rgb, func(c mesh.Vector) bool { return max(c[0], c[1], c[2]) >= 2 }) {
		white = 255
	}
	for _, c := range rgb {
		colors = append(colors, [4]float32{c[0] / white, c[1] / white, c[2] / white, 1})
	}
	return colors
}

// addNormals gives the mesh its normals, and returns the vertex of each corner. OBJ has a normal for each corner, so a vertex
// with several normals gets a copy for each further normal. The copies follow the file's own vertices.
func addNormals(m *mesh.Mesh, corners []C.obj_corner, normals []mesh.Vector) (vertices []uint32) {
	if len(corners) == 0 && len(normals) == len(m.Positions) {
		m.Normals = slices.Clone(normals)
	}
	if slices.ContainsFunc(corners, func(c C.obj_corner) bool { return c.normal >= 0 }) {
		m.Normals = make([]mesh.Vector, len(m.Positions))
	}

	type vertexWithNormal struct {
		vertex uint32
		normal mesh.Vector
	}
	copies := map[vertexWithNormal]uint32{}
	for _, corner := range corners {
		vertex := uint32(corner.vertex)
		switch {
		case corner.normal < 0:
		case m.Normals[vertex] == mesh.Vector{} || m.Normals[vertex] == normals[corner.normal]:
			m.Normals[vertex] = normals[corner.normal]
		default:
			wanted := vertexWithNormal{vertex, normals[corner.normal]}
			if _, made := copies[wanted]; !made {
				copies[wanted] = copyVertex(m, vertex, wanted.normal)
			}
			vertex = copies[wanted]
		}
		vertices = append(vertices, vertex)
	}
	return vertices
}

// copyVertex appends a vertex that differs from another only in its normal, and returns the new vertex's index.
func copyVertex(m *mesh.Mesh, vertex uint32, normal mesh.Vector) uint32 {
	m.Positions = append(m.Positions, m.Positions[vertex])
	m.Normals = append(m.Normals, normal)
	if m.Colors != nil {
		m.Colors = append(m.Colors, m.Colors[vertex])
	}
	return uint32(len(m.Positions) - 1)
}
