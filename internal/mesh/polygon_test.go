package mesh

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestAStarsTrianglesCoverItOnceAndFaceItsWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		radii := rapid.SliceOfN(rapid.Float64Range(0.1, 2), 4, 30).Draw(t, "radii")
		axis := rapid.IntRange(0, 2).Draw(t, "axis")
		step := rapid.SampledFrom([]float64{2, -2}).Draw(t, "direction") * math.Pi / float64(len(radii))
		var m Mesh
		var corners []uint32
		area := 0.0
		for i, radius := range radii {
			var position Vector
			position[(axis+1)%3] = float32(radius * math.Cos(step*float64(i)))
			position[(axis+2)%3] = float32(radius * math.Sin(step*float64(i)))
			m.Positions = append(m.Positions, position)
			corners = append(corners, uint32(i))
			area += radius * radii[(i+1)%len(radii)] * math.Sin(step) / 2
		}
		m.AddPolygon(corners)

		signed := 0.0
		covered := 0.0
		for triangle := range slices.Chunk(m.Triangles, 3) {
			first := m.Positions[triangle[0]].wide()
			part := cross(difference(m.Positions[triangle[1]].wide(), first), difference(m.Positions[triangle[2]].wide(), first))[axis] / 2
			signed += part
			covered += math.Abs(part)
		}
		if math.Abs(signed-area) > 1e-4 || math.Abs(covered-math.Abs(area)) > 1e-4 {
			t.Fatalf("the star has the area %g, and its triangles have %g and cover %g", area, signed, covered)
		}
	})
}
