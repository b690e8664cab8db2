package render

import (
	"math"

	"example.com/kernelscope/internal/image/pixel"
)

// Camera orbits the origin, with y up. Angles are in radians.
type Camera struct{ Yaw, Pitch, Distance float64 }

// DefaultCamera returns a camera that frames the cube from -1 to 1.
func DefaultCamera() Camera { return Camera{Yaw: 0.5, Pitch: 0.62, Distance: 3.7} }

const fieldOfView = 40 * math.Pi / 180 // across the shorter side

// eye returns the camera's position.
func (c Camera) eye() [3]float64 {
	horizontal := c.Distance * math.Cos(c.Pitch)
	return [3]float64{horizontal * math.Sin(c.Yaw), c.Distance * math.Sin(c.Pitch), horizontal * math.Cos(c.Yaw)}
}

// viewProjection writes the product of the projection and view matrices, in column-major order.
// It negates y, so that row 0 of the target is the top row.
func (c Camera) viewProjection(matrix *[16]float32, aspect float64) {
	sinYaw, cosYaw := math.Sincos(c.Yaw)
	sinPitch, cosPitch := math.Sincos(c.Pitch)
	right := [4]float64{cosYaw, 0, -sinYaw, 0}
	up := [4]float64{-sinPitch * sinYaw, cosPitch, -sinPitch * cosYaw, 0}
	depth := [4]float64{-cosPitch * sinYaw, -sinPitch, -cosPitch * cosYaw, c.Distance}

	focal := min(aspect, 1) / math.Tan(fieldOfView/2)
	near := c.Distance / 100
	far := c.Distance * 100
	for i := range 4 {
		column := matrix[4*i:]
		column[0] = float32(focal / aspect * right[i])
		column[1] = float32(-focal * up[i])
		column[2] = float32((far + near) / (far - near) * depth[i])
		column[3] = float32(depth[i])
	}
	matrix[14] -= float32(2 * far * near / (far - near))
}

// Sees returns a function that reports whether a point is in view, in a picture whose width over its height is aspect.
func (c Camera) Sees(aspect float64) func(point [3]float64) bool {
	var matrix [16]float32
	c.viewProjection(&matrix, aspect)
	return func(point [3]float64) bool {
		_, inView := toClipSpace(&matrix, point)
		return inView
	}
}

// ProjectedPoint is where a point of a scene is drawn.
type ProjectedPoint struct {
	X, Y  float64 // in pixels from the picture's top left corner
	Depth float64 // the distance from the camera along its axis
}

// Projection returns a function that places a point in a picture of that size, and reports whether the point is in view.
func (c Camera) Projection(size pixel.Size) func(point [3]float64) (ProjectedPoint, bool) {
	var matrix [16]float32
	c.viewProjection(&matrix, float64(size.W)/float64(size.H))
	return func(point [3]float64) (ProjectedPoint, bool) {
		clip, inView := toClipSpace(&matrix, point)
		return ProjectedPoint{
			X:     (clip[0]/clip[3] + 1) / 2 * float64(size.W),
			Y:     (clip[1]/clip[3] + 1) / 2 * float64(size.H),
			Depth: clip[3],
		}, inView
	}
}

func toClipSpace(matrix *[16]float32, point [3]float64) (clip [4]float64, inView bool) {
	for row := range clip {
		clip[row] = float64(matrix[12+row])
		for column, v := range point {
			clip[row] += float64(matrix[4*column+row]) * v
		}
	}
	finite := !math.IsInf(clip[3], 0)
	return clip, finite && max(math.Abs(clip[0]), math.Abs(clip[1]), math.Abs(clip[2])) <= clip[3]
}

// DistanceToFrame returns the distance from which a camera sees all of a ball around the origin.
func DistanceToFrame(radius float64) float64 { return radius / math.Sin(fieldOfView/2) }
