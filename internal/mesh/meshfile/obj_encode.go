package meshfile

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"example.com/kernelscope/internal/mesh"
)

// encodeOBJ puts each vertex's colour after its position, as Blender and MeshLab do. Neither library can write that.
func encodeOBJ(w io.Writer, m *mesh.Mesh) error {
	var text bytes.Buffer
	for i, p := range m.Positions {
		fmt.Fprintf(&text, "v %g %g %g", p[0], p[1], p[2])
		if m.Colors != nil {
			fmt.Fprintf(&text, " %g %g %g", m.Colors[i][0], m.Colors[i][1], m.Colors[i][2])
		}
		text.WriteByte('\n')
	}
	for _, n := range m.Normals {
		fmt.Fprintf(&text, "vn %g %g %g\n", n[0], n[1], n[2])
	}

	face := "f %d %d %d\n"
	if m.Normals != nil {
		face = "f %[1]d//%[1]d %[2]d//%[2]d %[3]d//%[3]d\n"
	}
	for corners := range slices.Chunk(m.Triangles, 3) {
		fmt.Fprintf(&text, face, corners[0]+1, corners[1]+1, corners[2]+1)
	}
	for ends := range slices.Chunk(m.Lines, 2) {
		fmt.Fprintf(&text, "l %d %d\n", ends[0]+1, ends[1]+1)
	}
	_, err := text.WriteTo(w)
	return err
}
