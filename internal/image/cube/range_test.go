package cube

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/kernelscope/internal/testkit"
)

func TestVideoRangeBecomesFullRange(t *testing.T) {
	const low, high = -64.0 / 876, 959.0 / 876 // what the levels 0 and 1023 stand for
	unit := Grid{Size: 2, Max: [3]float32{1, 1, 1}, RGB: []float32{0, 0, 0, 1, 1, 1}}
	wideInput := unit
	wideOutput := unit
	wideInput.Min = [3]float32{low, low, low}
	wideInput.Max = [3]float32{high, high, high}
	wideOutput.RGB = []float32{low, low, low, high, high, high}

	for keyword, want := range map[string]Grid{"LUT_IN_VIDEO_RANGE": wideInput, "lut_out_video_range": wideOutput} {
		table, err := Parse([]byte(keyword + "\nLUT_1D_SIZE 2\n0 0 0\n1 1 1\n"))
		testkit.Must(t, err)
		if diff := cmp.Diff(want, table.Curve, cmpopts.EquateApprox(0, 1e-7)); diff != "" {
			t.Errorf("%s: %s", keyword, diff)
		}
	}

	const corners = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n"
	table, err := Parse([]byte("LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\n0 0 0\n1 1 1\n" + corners))
	testkit.Must(t, err)
	if diff := cmp.Diff(wideInput, table.Curve, cmpopts.EquateApprox(0, 1e-7)); diff != "" {
		t.Errorf("the shaper: %s", diff)
	}
	if cube := table.Cube; cube.Max != unit.Max || cube.RGB[0] != low || cube.RGB[3] != high {
		t.Errorf("the cube after a shaper is %v", cube)
	}

	_, err = Parse([]byte("LUT_IN_VIDEO_RANGE 0\nLUT_1D_SIZE 2\n0 0 0\n1 1 1\n"))
	testkit.WantError(t, err, "line 1", "takes no value")
}
