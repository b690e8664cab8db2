// Package meshfile reads and writes meshes as Wavefront OBJ and as PLY.
//
// tinyobjloader reads OBJ. polyform reads PLY's header, and writes PLY. Both libraries trust their
// input, so this package checks every count, index and number, and names the place of a mistake.
package meshfile

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"example.com/kernelscope/internal/mesh"
	"example.com/kernelscope/internal/sys/files"
)

const (
	maxFileBytes = 2 << 30
	// maxCorners limits one face, since the time to cut a polygon into triangles grows faster than its corners.
	maxCorners = 1024
)

// codec is one file format. The errors of decode start with the file's path.
type codec struct {
	decode func(path string, data []byte) (*mesh.Mesh, error)
	encode func(io.Writer, *mesh.Mesh) error
}

var formats = map[string]codec{
	".obj": {decodeOBJ, encodeOBJ},
	".ply": {decodePLY, encodePLY},
}

func formatOf(path string) (codec, error) {
	found, known := formats[strings.ToLower(filepath.Ext(path))]
	if !known {
		return found, fmt.Errorf("%s is not named as a mesh; its name must end in .obj or .ply", path)
	}
	return found, nil
}

// HasExtension reports whether a path has the extension of a mesh.
func HasExtension(path string) bool {
	_, err := formatOf(path)
	return err == nil
}

// Read loads a mesh, which then has at least one vertex, only finite numbers, and only indices of its own vertices.
func Read(path string) (*mesh.Mesh, error) {
	stamp := files.StampOf(path)
	data, err := files.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	m, err := decode(path, data)
	if err == nil {
		m.Stamp = stamp
	}
	return m, err
}

func decode(path string, data []byte) (*mesh.Mesh, error) {
	f, err := formatOf(path)
	if err != nil {
		return nil, err
	}
	m, err := f.decode(path, data)
	switch {
	case err != nil:
		return nil, err
	case len(m.Positions) == 0:
		return nil, fmt.Errorf("%s has no vertices", path)
	case len(m.Positions) > mesh.MaxVertices:
		return nil, fmt.Errorf("%s: %w", path, tooManyVertices(int64(len(m.Positions))))
	}
	return m, nil
}

func tooManyVertices(count int64) error {
	return fmt.Errorf("%d vertices are past the limit of %d", count, mesh.MaxVertices)
}

// checkCorners refuses a face that has too few or too many corners.
func checkCorners(count int) error {
	if count < 3 || count > maxCorners {
		return fmt.Errorf("a face has from 3 to %d corners, and this one has %d", maxCorners, count)
	}
	return nil
}

// addFaces takes the corners of all faces, and the number of corners of each.
func addFaces(m *mesh.Mesh, corners []uint32, sizes []int) {
	for _, size := range sizes {
		m.AddPolygon(corners[:size])
		corners = corners[size:]
	}
}

// Write saves a mesh in the format that the path's extension names. It refuses a position that is not finite.
func Write(path string, m *mesh.Mesh) error {
	f, err := formatOf(path)
	if err != nil {
		return err
	}
	if i := mesh.IndexNotFinite(m.Positions); i >= 0 {
		return fmt.Errorf("cannot write %s: vertex %d is at %v; --check finds the line where a NaN is made", path, i, m.Positions[i])
	}
	return files.Write(path, func(w io.Writer) error {
		buffered := bufio.NewWriter(w)
		if err := f.encode(buffered, m); err != nil {
			return err
		}
		return buffered.Flush()
	})
}
