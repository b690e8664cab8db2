package engine

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/mesh"
	"example.com/kernelscope/internal/sys/files"
)

const meshKernels = `
// The height of a vertex grows in each frame by the number of its triangles.
kernel void grow(global float4 *positions, global const float3 *rest, global const uint *triangles, int triangle_count) {
    int i = get_global_id(0);
    for (int corner = 0; corner < 3 * triangle_count; corner++) positions[i].y += triangles[corner] == i;
    positions[i].z = rest[i].y;
}

kernel void tilt(global float4 *positions, global float3 *normals, float up) { normals[get_global_id(0)] = (float3)(0, up, 0.01f * up * up); }
`

// squareMesh returns a square that faces +z, far from the origin and much larger than the camera's first view.
func squareMesh(stamp files.Stamp, color [4]float32) *mesh.Mesh {
	return &mesh.Mesh{
		Positions: []mesh.Vector{{100, 100, 0}, {300, 100, 0}, {300, 300, 0}, {100, 300, 0}},
		Colors:    slices.Repeat([][4]float32{color}, 4),
		Triangles: []uint32{0, 1, 2, 0, 2, 3},
		Stamp:     stamp,
	}
}

func startMeshChain(e *Engine, chain string, m *mesh.Mesh) *chainTest {
	t := startChainWith(e, map[string]*source.Source{"meshes": source.FromText("meshes.cl", meshKernels)}, chain)
	t.w.Nodes[0].SetMesh("square.obj", m)
	return t.withOutput(sceneSize, pixel.RGBA8)
}

func meshSeeds(e *Engine) error {
	square := squareMesh(1, [4]float32{1, 0, 0, 1})
	t := startMeshChain(e, "meshes:grow", square)
	for _, frame := range []int{0, 1, 2, 0} {
		t.run(frame).checkVertices(4, func(i int, got [4]float32) bool {
			rest := square.Positions[i]
			return got == [4]float32{rest[0], rest[1] + float32((frame+1)*(2-i%2)), rest[1], 1}
		})
	}
	return t.do(func() error {
		read, err := t.ReadGeometry(t.stages[0].Draw)
		if err == nil && (read.Positions[1] != mesh.Vector{300, 101, 100} || !slices.Equal(read.Colors, square.Colors) || read.TriangleCount() != 2) {
			return fmt.Errorf("the geometry reads back as %+v", read)
		}
		return err
	}).err
}

// meshNormals checks that the mesh is in view with its own colour, and is lit as its normals say. A zero normal is that of the face.
func meshNormals(e *Engine) error {
	var reds []float32
	for _, up := range []string{"-1", "0", "1"} {
		t := startMeshChain(e, "meshes:tilt up="+up, squareMesh(2, [4]float32{1, 0, 0, 1})).run(0)
		t.checkResult(func(m *pixel.Image) error {
			centre := m.At(sceneSize.W/2, sceneSize.H/2)
			reds = append(reds, centre[0])
			if centre[0] < 0.3 || centre[1] > 0.1 {
				return fmt.Errorf("with up=%s the centre is %v", up, centre)
			}
			return nil
		})
		if t.err != nil {
			return t.err
		}
	}
	if !near(reds[0], 0.35, 0.01) || reds[1] < reds[0]+0.1 || reds[2] < reds[1]+0.1 {
		return fmt.Errorf("normals that point down, nowhere and up give the reds %v", reds)
	}
	return nil
}
