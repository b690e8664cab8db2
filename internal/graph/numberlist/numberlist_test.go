package numberlist

import (
	"slices"
	"testing"
)

// The tests of package binding cover the forms that are accepted and refused, through a kernel's list.

func TestAQuotedNameIsOneColumn(t *testing.T) {
	r := Reader{Check: func([]float64) error { return nil }, CommasAreAmbiguous: true}
	got, err := r.ParseFile("\"x, left\",y\n0.5,1,\n2,3,", ".csv")
	if err != nil || !slices.Equal(got, []float64{0.5, 1, 2, 3}) {
		t.Error(got, err)
	}
}
