package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/mesh"
	"example.com/kernelscope/internal/mesh/meshfile"
	"example.com/kernelscope/internal/testkit"
)

const (
	triangleOBJ = "v 10 0 0 1 0 0\nv 20 0 0 0 1 0\nv 10 5 0 0 0 1\nf 1 2 3\n"
	// liftKernel moves each vertex along the mesh's normal by the frame's number, and turns its normal to +x.
	liftKernel = `kernel void lift(global float4 *positions, global float4 *normals,
    global const float4 *rest_positions, global const float4 *rest_normals, int frame) {
    int i = get_global_id(0);
    positions[i] = rest_positions[i] + frame * rest_normals[i];
    normals[i] = (float4)(2, 0, 0, 0);
}`
)

func meshFolder(t *testing.T) (dir string) {
	dir = t.TempDir()
	testkit.Write(t, dir, "in.obj", triangleOBJ)
	testkit.Write(t, dir, "lift.cl", liftKernel)
	return dir
}

func readMesh(t *testing.T, path string) *mesh.Mesh {
	t.Helper()
	m, err := meshfile.Read(path)
	testkit.Must(t, err)
	return m
}

func TestMeshGoesThroughAKernelIntoFiles(t *testing.T) {
	dir := meshFolder(t)
	testkit.Write(t, dir, "p.toml", "version = 1\n[[nodes]]\nkernel = 'lift.cl'\nmesh = 'in.obj'\n[[nodes]]\nkernel = 'invert'\n")
	launch(t, dir, "render -i in.obj -k lift.cl --size 32x32 --frames 3 -o f%03d.ply -o last.obj").exits(t, 0)
	launch(t, dir, "render p.toml --size 32x32 --frames 2-2 --buffer lift=named.ply").exits(t, 0)
	launch(t, dir, "render p.toml -i last.obj --size 32x32 --frames 2 -o again.obj").exits(t, 0)

	for name, want := range map[string]mesh.Vector{
		"f000.ply": {20, 0, 0}, "f002.ply": {20, 0, 2}, "last.obj": {20, 0, 2}, "named.ply": {20, 0, 2}, "again.obj": {21, 0, 2},
	} {
		m := readMesh(t, dir+"/"+name)
		if m.Positions[1] != want || m.Normals[1] != (mesh.Vector{1, 0, 0}) || m.Colors[1] != [4]float32{0, 1, 0, 1} || !slices.Equal(m.Triangles, []uint32{0, 1, 2}) {
			t.Errorf("%s holds %+v", name, m)
		}
	}
}

func TestWhatAWrittenMeshLacksIsNamed(t *testing.T) {
	const ply = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\nproperty float quality\nend_header\n1 2 3 4\n"
	dir := meshFolder(t)
	testkit.Write(t, dir, "textured.obj", "usemtl wood\nvt 0 0\n"+triangleOBJ)
	testkit.Write(t, dir, "scan.ply", ply)
	launch(t, dir, "render -i textured.obj --size 32x32 -o a.obj").exits(t, 0).said(t, "input mesh: materials, texture coordinates")
	launch(t, dir, "render -i scan.ply --size 32x32 -o a.ply").exits(t, 0).said(t, "input mesh: property quality")
}

func TestWrittenMeshHasTheLinesOfTheScene(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "rows.cl", `// @grid 3x2
kernel void rows(global float4 *positions) {
    int x = get_global_id(0), y = get_global_id(1);
    positions[y * 3 + x] = (float4)(x / 4.0f, y / 4.0f, 0, 1);
}`)
	for style, want := range map[string]struct {
		obj   string
		edges []uint32
	}{
		"lines": {"l 1 2\nl 3 4\nl 5 6\n", []uint32{0, 1, 2, 3, 4, 5}},
		"strip": {"l 1 2\nl 2 3\nl 4 5\nl 5 6\n", []uint32{0, 1, 1, 2, 3, 4, 4, 5}},
	} {
		launch(t, dir, "render -k rows.cl --size 32x32 -o out.obj -o out.ply --draw "+style).exits(t, 0)
		if obj := testkit.Read(t, dir+"/out.obj"); !strings.HasSuffix(obj, "v 0.5 0.25 0\n"+want.obj) {
			t.Errorf("%s: the OBJ file holds %q", style, obj)
		}

		edges, err := binary.Append(nil, binary.LittleEndian, want.edges)
		testkit.Must(t, err)
		if ply := testkit.Read(t, dir+"/out.ply"); !strings.HasSuffix(ply, string(edges)) {
			t.Errorf("%s: the PLY file holds %q", style, ply)
		}
		if m := readMesh(t, dir+"/out.ply"); len(m.Positions) != 6 || !slices.Equal(m.Unread, []string{"element edge"}) {
			t.Errorf("%s: the PLY file reads as %+v", style, m)
		}
	}
}

func TestMeshOfAGridFacesOutwards(t *testing.T) {
	dir := t.TempDir()
	launch(t, dir, "render -k model --set inflate=0.1 --size 32x32 -o torus.ply").exits(t, 0)
	m := readMesh(t, dir+"/torus.ply")
	written := m.Normals
	m.Normals = nil
	for i, ofTriangles := range m.VertexNormals() {
		p := m.Positions[i]
		fromRing := math.Hypot(math.Hypot(float64(p[0]), float64(p[2]))-0.7, float64(p[1]))
		agreement := written[i][0]*ofTriangles[0] + written[i][1]*ofTriangles[1] + written[i][2]*ofTriangles[2]
		if math.Abs(fromRing-0.4) > 1e-4 || agreement < 0.98 {
			t.Fatalf("vertex %d is at %v with the normal %v, and its triangles face %v", i, p, written[i], ofTriangles)
		}
	}

	testkit.Need(t, "assimp")
	if info := strings.Join(strings.Fields(runTool(t, dir, "assimp", "info torus.ply --raw")), " "); !strings.Contains(info, "Faces: 9216") {
		t.Errorf("assimp says: %s", info)
	}
}

func TestMeshMistakes(t *testing.T) {
	dir := meshFolder(t)
	testkit.Write(t, dir, "bad.obj", triangleOBJ+"f 1 2 9\n")
	testkit.Write(t, dir, "nan.cl", "kernel void k(global float4 *positions) { positions[get_global_id(0)].x = NAN; }")
	testkit.Write(t, dir, "bad.toml", "version = 1\n[[nodes]]\nkernel = 'model'\nmesh = 'bad.obj'\n")
	testkit.Write(t, dir, "flat.toml", "version = 1\n[[nodes]]\nkernel = 'julia'\nmesh = 'in.obj'\n")
	testkit.Write(t, dir, "input.toml", "version = 1\n[inputs]\nshape = 'in.obj'\n[[nodes]]\nkernel = 'model'\n")
	before := fileNames(t, dir)
	for _, c := range []struct {
		line   string
		status int
		words  string
	}{
		{"-i bad.obj -o out.png", 1, "bad.obj:5: the face uses vertex 9, and the file has 3"},
		{"bad.toml -o out.png", 1, "bad.toml:4: nodes[1].mesh: bad.obj:5"},
		{"flat.toml -o out.png", 1, "flat.toml:4: nodes[1].mesh: julia makes no geometry"},
		{"input.toml -o out.png", 1, "input.toml:3: inputs.shape: a mesh is not a picture"},
		{"-i in.obj -k julia -o out.png", 2, "in.obj is a mesh, and no kernel is left"},
		{"-k julia -o out.obj", 2, "no kernel makes geometry"},
		{"-i in.obj -o in.obj", 2, "in.obj"},
		{"--each *.obj -o {name}.ply", 2, "--each"},
		{"-k lift.cl --draw mesh -o out.png", 1, "or a file with triangles"},
		{"-i in.obj -k nan.cl -o out.ply", 1, "out.ply: vertex 0 is at [NaN 0 0]"},
	} {
		launch(t, dir, "render --size 16x16 "+c.line).exits(t, c.status).said(t, c.words)
	}
	if !slices.Equal(fileNames(t, dir), before) || testkit.Read(t, dir+"/in.obj") != triangleOBJ {
		t.Errorf("the folder now has %v", fileNames(t, dir))
	}
}

func TestCameraKeysMoveTheCameraInARender(t *testing.T) {
	dir := meshFolder(t)
	testkit.Write(t, dir, "p.toml", `version = 1
size = "48x32"
camera_keys = [{ frame = 0, value = [0, 0, 3] }, { frame = 4, value = [1, 0.5, 5] }]
[[nodes]]
kernel = "model"
mesh = "in.obj"
[[nodes]]
kernel = "invert"
`)
	launch(t, dir, "render p.toml --frames 3 -o f%d.png").exits(t, 0)
	launch(t, dir, "render p.toml --camera 0.5,0.25,4 -o halfway.png").exits(t, 0)
	halfway := readImage(t, dir+"/halfway.png").Pix
	if !bytes.Equal(readImage(t, dir+"/f2.png").Pix, halfway) || bytes.Equal(readImage(t, dir+"/f0.png").Pix, halfway) {
		t.Error("frame 2 is not seen from halfway between the keys, or frame 0 is")
	}
}
