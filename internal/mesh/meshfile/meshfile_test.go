package meshfile

import (
	"bytes"
	"encoding/binary"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/mesh"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	objTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
	plyHeader   = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" +
		"element face 1\nproperty list uint int vertex_indices\nend_header\n"
	plyVertices = "0 0 0\n1 0 0\n0 1 0\n"
)

// binaryPLY returns plyHeader's file in a byte order, with the given numbers for its face.
func binaryPLY(order binary.ByteOrder, face ...uint32) string {
	name := map[binary.ByteOrder]string{binary.LittleEndian: "binary_little_endian", binary.BigEndian: "binary_big_endian"}[order]
	data := []byte(strings.Replace(plyHeader, "ascii", name, 1))
	data, _ = binary.Append(data, order, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0})
	data, _ = binary.Append(data, order, face)
	return string(data)
}

var sameMesh = cmp.Options{cmpopts.IgnoreFields(mesh.Mesh{}, "Stamp", "Unread"), cmpopts.EquateEmpty(), cmpopts.EquateApprox(1e-6, 1e-30)}

func TestEachSpellingOfATriangleReadsAlike(t *testing.T) {
	want := &mesh.Mesh{Positions: []mesh.Vector{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, Triangles: []uint32{0, 1, 2}}
	untidy := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", " \r\n\r\n") }
	for name, text := range map[string]string{
		"plain.obj":      objTriangle + "f 1 2 3",
		"untidy.OBJ":     untidy("mtllib none.mtl\no thing\n" + objTriangle + "usemtl red\nf 1 2 3 # a face\n"),
		"relative.obj":   objTriangle + "vt 0 0\nf -3/1 -2/1 \\\n-1/1\n",
		"early.obj":      "f 1 2 3\n" + objTriangle,
		"capitals.obj":   strings.ToUpper(objTriangle) + "F 1 2 3",
		"tabs.ply":       strings.ReplaceAll(plyHeader+plyVertices+"3 0 1 2", " ", "\t"),
		"plain.ply":      plyHeader + plyVertices + "3 0 1 2",
		"untidy.PLY":     untidy(strings.Replace(plyHeader, "format", "comment é\nobj_info x\nFORMAT", 1) + plyVertices + "3 0 1 2\n"),
		"strips.ply":     strings.Replace(plyHeader, "face", "tristrips", 1) + plyVertices + "4 0 1 2 -1",
		"little.ply":     binaryPLY(binary.LittleEndian, 3, 0, 1, 2),
		"big_endian.ply": binaryPLY(binary.BigEndian, 3, 0, 1, 2),
	} {
		got, err := decode(name, []byte(text))
		if diff := cmp.Diff(want, got, sameMesh); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestDamageIsNamedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"", "m.obj has no vertices"},
		{"\x7fELF\x00", "m.obj is not text"},
		{"v 0 0 0\nv 1 0", "m.obj:2: a vertex has 3 numbers, and this one has 2"},
		{"v 0 0 0 1 0 0\nv 1 0 0", "m.obj:2: some vertices have a colour and some have none"},
		{"v 0 0 0\n\nv 1 nan 0", `m.obj:3: "nan" is not a finite`},
		{"v 0 1e39 0", `m.obj:1: "1e39" is not a finite`},
		{"v 0,5 1 0", `m.obj:1: "0,5" is not a finite`},
		{objTriangle + "f 1 2", "m.obj:4: a face has from 3 to 1024 corners, and this one has 2"},
		{objTriangle + "f 1 2 4", "m.obj:4: the face uses vertex 4, and the file has 3"},
		{objTriangle + "f 0 1 2", `m.obj:4: "0" is not the number of a vertex`},
		{objTriangle + "f -4 1 2", "m.obj:4: the face uses vertex -4, and only 3"},
		{objTriangle + "f 1//1 2//1 3//1", "m.obj:4: the face uses normal 1, and the file has 0"},
		{"solid", "m.ply is no PLY file"},
		{plyHeader[:40], "m.ply: its header has no end_header line"},
		{strings.Replace(plyHeader, "float y", "real y", 1), "m.ply: its header is damaged: unrecognized type real"},
		{strings.Replace(plyHeader, "vertex 3", "vertex 4000000000", 1), "m.ply: element vertex: 4000000000 vertices are past the limit"},
		{strings.Replace(plyHeader, "face 1", "face 99999999999", 1) + plyVertices, "m.ply: element face: the header lists 99999999999, and only 18"},
		{strings.Replace(plyHeader, "float z", "float w", 1) + plyVertices, "m.ply: element vertex: it lacks one of"},
		{plyHeader + "0 0 0\n1 0", "m.ply:11: vertex 2 of 3: the file ends here"},
		{plyHeader + "0 0 0\n1 0\n0 1 0\n3 0 1 2", "m.ply:11: vertex 2 of 3: its line has fewer numbers"},
		{plyHeader + "0 0 0\n1 NaN 0\n0 1 0\n3 0 1 2", "m.ply:11: vertex 2 of 3: y is NaN"},
		{plyHeader + plyVertices + "3 0 1 3", "m.ply:13: face 1 of 1: it uses vertex 3, and the file has 3"},
		{plyHeader + plyVertices + "3 0 1 2\n3 2 1 0", "m.ply:14: the file goes on after all that its header lists"},
		{binaryPLY(binary.LittleEndian, 3, 0, 1), "m.ply: byte 216: face 1 of 1: the file ends here"},
		{binaryPLY(binary.LittleEndian, 1<<31, 0, 1), "m.ply: byte 204: face 1 of 1: vertex_indices cannot be a list of 2147483648"},
	} {
		if _, err := decode(c.want[:len("m.obj")], []byte(c.text)); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("the error is %q, not %q", err, c.want)
		}
	}
}

func TestAConcaveFaceKeepsItsArea(t *testing.T) {
	m, err := decode("l.obj", []byte("v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6"))
	testkit.Must(t, err)
	area := 0.0
	for corners := range slices.Chunk(m.Triangles, 3) {
		a, b, c := m.Positions[corners[0]], m.Positions[corners[1]], m.Positions[corners[2]]
		area += math.Abs(float64((b[0]-a[0])*(c[1]-a[1])-(b[1]-a[1])*(c[0]-a[0]))) / 2
	}
	if area != 3 {
		t.Errorf("the triangles %v cover %g", m.Triangles, area)
	}
}

func TestAVertexOnAHardEdgeIsCopied(t *testing.T) {
	m, err := decode("fold.obj", []byte(objTriangle+"v 0 0 1\nvn 0 0 1\nvn 0 1 0\nf 1//1 2//1 3//1\nf 1//2 4//2 2//2"))
	testkit.Must(t, err)
	if !slices.Equal(m.Triangles, []uint32{0, 1, 2, 4, 3, 5}) || m.Positions[5] != m.Positions[1] || m.Normals[5] != (mesh.Vector{0, 1, 0}) {
		t.Errorf("the mesh is %+v", m)
	}
}

func drawMesh(t *rapid.T) *mesh.Mesh {
	count := rapid.IntRange(1, 8).Draw(t, "vertices")
	hasNormals := rapid.Bool().Draw(t, "has normals")
	hasColors := rapid.Bool().Draw(t, "has colours")
	number := rapid.Float32Range(-1e6, 1e6)
	m := new(mesh.Mesh)
	for range count {
		m.Positions = append(m.Positions, mesh.Vector(rapid.SliceOfN(number, 3, 3).Draw(t, "position")))
		if hasNormals {
			m.Normals = append(m.Normals, mesh.Vector{number.Draw(t, "normal"), 1, 0}.Unit())
		}
		if hasColors {
			m.Colors = append(m.Colors, [4]float32{float32(rapid.Byte().Draw(t, "red")) / 255, 0, 1, 1})
		}
	}
	if rapid.Bool().Draw(t, "has triangles") {
		for i := range uint32(count) { // OBJ keeps a normal only if a face uses it.
			m.Triangles = append(m.Triangles, i, (i+1)%uint32(count), rapid.Uint32Max(uint32(count-1)).Draw(t, "corner"))
		}
	}
	return m
}

func encoded(t *rapid.T, m *mesh.Mesh) (name string, data []byte) {
	name = rapid.SampledFrom([]string{".obj", ".ply"}).Draw(t, "format")
	var file bytes.Buffer
	if err := formats[name].encode(&file, m); err != nil {
		t.Fatal(err)
	}
	return "m" + name, file.Bytes()
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawMesh(t)
		got, err := decode(encoded(t, want))
		if diff := cmp.Diff(want, got, sameMesh); err != nil || diff != "" {
			t.Fatalf("%v\n%s", err, diff)
		}
	})
}

func TestADamagedFileGivesAnErrorOrASoundMesh(t *testing.T) {
	junk := rapid.SampledFrom([]string{"", "-", "9", "99999999999", "nan", "/", " ", "\n", "\\\n", "\xff\xff\xff\x7f", "e", "f 1 2 3 1 2\n"})
	rapid.Check(t, func(t *rapid.T) {
		name, data := encoded(t, drawMesh(t))
		if rapid.Bool().Draw(t, "text PLY") {
			name = "m.ply"
			data = []byte(plyHeader + plyVertices + "3 0 1 2\n")
		}
		for range rapid.IntRange(1, 3).Draw(t, "cuts") {
			from := rapid.IntRange(0, len(data)).Draw(t, "from")
			to := min(from+rapid.IntRange(0, 40).Draw(t, "length"), len(data))
			data = slices.Concat(data[:from], []byte(junk.Draw(t, "junk")), data[to:])
		}

		m, err := decode(name, data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), name) {
				t.Fatalf("the error is %q", err)
			}
			return
		}
		outside := func(vertex uint32) bool { return int(vertex) >= len(m.Positions) }
		fits := func(count int) bool { return count == 0 || count == len(m.Positions) }
		if mesh.IndexNotFinite(m.Positions) >= 0 || slices.ContainsFunc(m.Triangles, outside) || !fits(len(m.Normals)) || !fits(len(m.Colors)) {
			t.Fatalf("the mesh is %+v", m)
		}
	})
}

func TestAssimpReadsAndWritesTheSameMesh(t *testing.T) {
	testkit.Need(t, "assimp")
	want := &mesh.Mesh{
		Positions: []mesh.Vector{{0, 0, 0}, {1.5, 0, 0}, {0, -2, 0.25}},
		Normals:   []mesh.Vector{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}},
		Colors:    [][4]float32{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}},
		Triangles: []uint32{0, 1, 2},
	}
	for ours, theirs := range map[string]struct{ name, format string }{"a.obj": {"b.ply", "ply"}, "c.ply": {"d.obj", "obj"}} {
		folder := t.TempDir()
		testkit.Must(t, Write(filepath.Join(folder, ours), want))
		testkit.Run(t, folder, "assimp", "export", ours, theirs.name, "-f"+theirs.format)
		got, err := Read(filepath.Join(folder, theirs.name))
		if diff := cmp.Diff(want, got, sameMesh); err != nil || diff != "" {
			t.Errorf("%s as %s: %v\n%s", ours, theirs.name, err, diff)
		}
	}
}
