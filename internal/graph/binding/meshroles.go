package binding

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
)

// meshAttribute is a part of a mesh that a buffer can start from.
type meshAttribute string

// The attributes, named as seed= takes them.
const (
	noAttribute   meshAttribute = ""
	meshPositions meshAttribute = "positions"
	meshNormals   meshAttribute = "normals"
	meshColors    meshAttribute = "colors"
	meshTriangles meshAttribute = "triangles"
)

var (
	meshAttributes = []meshAttribute{meshPositions, meshNormals, meshColors, meshTriangles}

	normalWords   = []string{"normal", "normals"}
	restWords     = []string{"rest", "original"}
	triangleWords = []string{"triangles", "tris", "faces", "indices"}
	// triangleCounts holds names as splitName divides them.
	triangleCounts = []string{"triangle count", "num triangles", "face count", "num faces"}
)

// meshAttribute returns what a mesh fills the argument with. A seed of the user's choice outranks the mesh.
func (a Arg) meshAttribute() meshAttribute {
	switch {
	case a.seedAttribute != noAttribute:
		return a.seedAttribute
	case a.Seed != Unseeded:
		return noAttribute
	}
	return map[Role]meshAttribute{Positions: meshPositions, Normals: meshNormals, Colors: meshColors}[a.Role]
}

// guessMeshRoles refines the guesses for a geometry kernel. It finds the normals, the buffers that keep a mesh as it was read,
// and the number of triangles.
func guessMeshRoles(k signature.Kernel, args []Arg) {
	has := func(role Role) bool { return slices.ContainsFunc(args, func(a Arg) bool { return a.Role == role }) }
	for i, param := range k.Params {
		arg := &args[i]
		if arg.tag != nil || arg.Previous != nil || !arg.Role.Geometry() {
			continue
		}

		attribute := keptAttribute(param)
		isDrawnElsewhere := slices.ContainsFunc(slices.Concat(args[:i], args[i+1:]), func(a Arg) bool { return a.Role == arg.Role })
		switch {
		case attribute != noAttribute && (arg.Role == State || isDrawnElsewhere):
			*arg = Arg{Role: State, seedAttribute: attribute, Why: byName}
		case arg.Role == State && hasWord(param.Name, normalWords...) && holdsDirections(param.Type) && !has(Normals):
			*arg = Arg{Role: Normals, Why: byName}
		}
	}

	for i, param := range k.Params {
		isCount := slices.Contains(triangleCounts, strings.Join(splitName(param.Name), " ")) && slices.Contains(rolesFor(param.Type), TriangleCount)
		hasTriangles := slices.ContainsFunc(args, func(a Arg) bool { return a.seedAttribute == meshTriangles })
		if isCount && hasTriangles && args[i].tag == nil && !param.Notes.Has("default") {
			args[i] = Arg{Role: TriangleCount, Why: byName}
		}
	}
}

func holdsDirections(t signature.Type) bool {
	return t.Base == "float" && (t.Width == 3 || t.Width == 4)
}

// keptAttribute recognises a buffer such as rest_positions or triangles.
func keptAttribute(param signature.Param) meshAttribute {
	t := param.Type
	switch {
	case hasWord(param.Name, triangleWords...) && (t.Const || param.OnlyRead) && (t.Base == "int" || t.Base == "uint") && t.Width != 2 && t.Width <= 4:
		return meshTriangles
	case !hasWord(param.Name, restWords...):
		return noAttribute
	case hasWord(param.Name, colorWords...) && t.Width == 4 && (t.Base == "float" || t.Base == "uchar"):
		return meshColors
	case !holdsDirections(t):
		return noAttribute
	case hasWord(param.Name, normalWords...):
		return meshNormals
	case hasWord(param.Name, positionWords...) || len(splitName(param.Name)) == 1:
		return meshPositions
	}
	return noAttribute
}

// checkMeshAttribute refuses a buffer whose type cannot hold the attribute that it is to start from, or that it is drawn as.
func checkMeshAttribute(param signature.Param, arg Arg) error {
	t := param.Type
	parts := arg.Element / max(t.ScalarBytes(), 1)
	attribute := arg.seedAttribute
	switch {
	case attribute == meshPositions && (t.Base != "float" || parts < 2 || parts > 4):
		return bindError(param, "a mesh's positions need 2, 3 or 4 floats; for a float pointer add channels=3")
	case (attribute == meshNormals || arg.Role == Normals) && (t.Base != "float" || parts < 3 || parts > 4):
		return bindError(param, "normals are 3 or 4 floats; for a float pointer say how many with --bind %s=normals,channels=3", param.Name)
	case attribute == meshColors && (parts != 4 || t.Base != "float" && t.Base != "uchar"):
		return bindError(param, "a mesh's colours need 4 floats or 4 uchars")
	case attribute == meshTriangles && (t.Base != "int" && t.Base != "uint" || parts == 2 || parts > 4):
		return bindError(param, "a mesh's triangles need uint, with three for each triangle, or uint3 or uint4")
	}
	return nil
}
