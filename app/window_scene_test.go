package app

import (
	"image"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
)

// numberedPoints gives each point its index as its red. With the camera on the z axis, point 3 hides point 2, and
// point 4 is behind the camera.
const numberedPoints = `// @count 5 @draw points
kernel void dots(global float4 *positions, global float4 *colors) {
	const float4 places[] = {(float4)(NAN), (float4)(0.9f, 0.6f, 0, 1), (float4)(0), (float4)(0, 0, 1, 1), (float4)(0, 0, 9, 1)};
	int i = get_global_id(0);
	positions[i] = places[i];
	colors[i] = (float4)(i, -0.3f, 0.001f, 1);
}`

func TestVerticesArePickedAndKeepTheirColors(t *testing.T) {
	p := openKernel(t, "dots.cl", numberedPoints, pixel.Size{W: 800, H: 720})
	p.do(func(v *Viewer) {
		v.Player.Play(false)
		v.Navigator.Orbit(-v.Document.Camera.Yaw, -v.Document.Camera.Pitch)
	})
	p.waitUntilIdle()

	for _, vertex := range []int{1, 3} {
		var at image.Point
		p.waitFor("the vertex is located", func(v *Viewer) bool {
			x, y, inView := v.VertexPicker.Locate(vertex)
			at = image.Pt(int(math.Floor(x)), int(math.Floor(y)))
			return inView
		})
		probe := inspector.Request{Probe: image.Rectangle{at, at.Add(image.Pt(1, 1))}}
		p.waitForReadings("the vertex's colour", probe, func(r inspector.Readings) bool {
			rgba, _ := r.Values.At(at)
			return cmp.Equal(rgba, [4]float32{float32(vertex), -0.3, 0.001, 1}, cmpopts.EquateApprox(1e-6, 0))
		})

		picked := make(chan int, 1)
		p.do(func(v *Viewer) {
			v.VertexPicker.Pick(at.Add(image.Pt(9, -4)), func(node *workspace.Node, index int) {
				if node != v.Document.Nodes[0] {
					t.Errorf("vertex %d belongs to the node %v", index, node)
				}
				picked <- index
			})
		})
		if got := <-picked; got != vertex {
			t.Errorf("a click beside vertex %d picks %d", vertex, got)
		}
	}
}
