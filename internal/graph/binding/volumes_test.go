package binding

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestVolumesAreToldFromPictures(t *testing.T) {
	const (
		place   = "int x = get_global_id(0), y = get_global_id(1); "
		inThree = place + "int z = get_global_id(2); "
		buffers = "global const float *in, global float *out, "
		sides   = "int width, int height, int depth"
	)
	for _, c := range []struct{ parameters, body, want string }{
		{"read_only image3d_t scan, write_only image2d_t dst, int depth", "", "input/3 output control"},
		{"read_only image3d_t scan, write_only image2d_t dst, " + sides, "", "input/3 output width height depth"},
		{images + "read_only image3d_t lut", "", "input output table"},
		{"read_only image3d_t a, write_only image3d_t b, int4 n", inThree + "if (any((int4)(x, y, z, 0) >= n)) return;", "input/3 output/3 size"},
		{buffers + "int nx, int ny, int nz", inThree + "int i = (z * ny + y) * nx + x; out[i] = in[i];", "input/3 output/3 width height depth"},
		{buffers + "int a, int b, int c", inThree + "if (x < a && y < b && z < c) out[(z * b + y) * a + x] = in[y * a + x];", "input output/3 width height depth"},
		{buffers + sides, place + "for (int z = 0; z < depth; z++) out[y * width + x] += in[(z * height + y) * width + x];", "input/3 output width height depth"},
		{buffers + sides, place + "for (int i = 0; i < depth; i++) out[y * width + x] += in[y * width + x];", "input output width height control"},
		{buffers + sides, place + "out[(y * width + x) * depth] = in[(y * width + x) * depth];", "input output width height control"},
		{buffers + "int slabs // @bind depth", "out[get_global_id(0)] = in[get_global_id(0)];", "input/3 output/3 depth"},
		{"global float *out // @bind output,dims=3", "out[get_global_id(0)] = 1;", "output/3"},
		{"global float *out // @bind output,dims=2", inThree + "out[z + x] = 1;", "output"},
	} {
		node, err := Bind("k.cl", kernelsIn("kernel void k("+c.parameters+"\n) {"+c.body+"}"), "")
		testkit.Must(t, err)
		var got []string
		for _, arg := range node.Passes[0].Args {
			role := string(arg.Role)
			if arg.Volume {
				role += "/3"
			}
			got = append(got, role)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("(%s) {%s}\n got %v, want %s", c.parameters, c.body, got, c.want)
		}
	}
}
