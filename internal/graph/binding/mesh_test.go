package binding

import (
	"slices"
	"testing"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/mesh"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
)

func TestAMeshFillsEachKindOfBufferAndCanBeTakenAway(t *testing.T) {
	const text = `// @grid 8x8
		kernel void k(global float2 *pos, global float3 *normals, global uchar4 *colors, global const float4 *restPos,
		    global const uint3 *faces, global float *packed /* @bind state,seed=normals,channels=3 */, global float4 *vel, int num_faces) {}`
	bound, err := Bind("k.cl", kerneltest.Kernels(source.FromText("k.cl", text)), "")
	testkit.Must(t, err)
	seeded := bound.WithMesh(&mesh.Mesh{Positions: []mesh.Vector{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, Triangles: []uint32{0, 1, 2}})

	pass := seeded.Passes[0]
	var roles []Role
	var bytes []int
	for _, arg := range pass.Args {
		roles = append(roles, arg.Role)
		bytes = append(bytes, len(pass.Scene.Seed().Contents[arg.Buffer]))
	}
	if !slices.Equal(roles, []Role{Positions, Normals, Colors, State, State, State, State, TriangleCount}) ||
		!slices.Equal(bytes, []int{3 * 8, 3 * 16, 3 * 4, 3 * 16, 16, 3 * 12, 0, 0}) {
		t.Errorf("the roles are %v, and the mesh gives them %v bytes", roles, bytes)
	}
	if pass.Scene.Grid.Pixels() != 3 || seeded.WithMesh(nil) != bound || bound.Passes[0].Scene.Grid.Pixels() != 64 {
		t.Errorf("the scene has %v vertices with the mesh, and %v without", pass.Scene.Grid, bound.Passes[0].Scene.Grid)
	}
}

func TestASurfaceNeedsAGridOrTriangles(t *testing.T) {
	bound, err := bind("// @draw mesh", "global float4 *pos")
	testkit.Must(t, err)
	testkit.WantError(t, bound.Passes[0].Scene.CheckStyle(), "k.cl:", "@grid")
	triangle := &mesh.Mesh{Positions: make([]mesh.Vector, 3), Triangles: []uint32{0, 1, 2}}
	testkit.Must(t, bound.WithMesh(triangle).Passes[0].Scene.CheckStyle())
}
