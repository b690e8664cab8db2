package ui

import (
	"image"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/image/pixel"
)

func toVec2(p image.Point) imgui.Vec2 { return imgui.Vec2{X: float32(p.X), Y: float32(p.Y)} }

func sizeToVec2(size pixel.Size) imgui.Vec2 { return toVec2(image.Pt(size.W, size.H)) }

func toRectangle(corner, size imgui.Vec2) image.Rectangle {
	return image.Rect(int(corner.X), int(corner.Y), int(corner.X+size.X), int(corner.Y+size.Y))
}

// pixelRectangle returns the rectangle that holds a single pixel.
func pixelRectangle(p image.Point) image.Rectangle {
	return image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))}
}

func distance(a, b imgui.Vec2) float32 {
	return float32(math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)))
}

// distanceToSegment returns the distance from a point to the line between a and b.
func distanceToSegment(point, a, b imgui.Vec2) float32 {
	along := b.Sub(a)
	toPoint := point.Sub(a)
	share := (toPoint.X*along.X + toPoint.Y*along.Y) / max(along.X*along.X+along.Y*along.Y, 1e-6)
	return distance(point, a.Add(along.Mul(min(max(share, 0), 1))))
}
