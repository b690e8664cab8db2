package binding

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/testkit"
)

func annotatedControl(base, comment string) (Control, error) {
	return newControl(signature.Param{Name: "reach", Type: signature.Type{Base: base, Width: 1}, Notes: signature.Notes{}.With("k.cl", 3, comment)})
}

func TestALimitIsHardAndARangeIsAHint(t *testing.T) {
	c, err := annotatedControl("int", "@default 1 @range 0 8 @limit 0 16")
	testkit.Must(t, err)
	_, err = c.Parse("16")
	testkit.Must(t, err)
	_, err = c.Parse("30")
	testkit.WantError(t, err, "reach is limited to 0 to 16", "30")

	c, err = annotatedControl("float", "@limit 0 1/3")
	testkit.Must(t, err)
	_, err = c.Parse("0.33333334") // This is how a saved pipeline writes the limit.
	testkit.Must(t, err)
}

func TestASliderStaysWithinItsLimit(t *testing.T) {
	for comment, want := range map[string][3]float64{ // the slider's ends, and the start
		"@limit 2 9":              {2, 9, 2},
		"@range 0 50 @limit 0 10": {0, 10, 1},
		"@limit 10 inf":           {10, 20, 10},
		"@limit -inf -1":          {-5, -1, -1},
		"@default 8 @limit 0 9":   {0, 9, 8},
	} {
		c, err := annotatedControl("float", comment)
		testkit.Must(t, err)
		if got := [3]float64{c.Min, c.Max, c.Default[0]}; got != want {
			t.Errorf("%s gives %v", comment, got)
		}
	}
}

func TestABadLimitIsRefusedWithItsPlace(t *testing.T) {
	for comment, cause := range map[string]string{
		"@limit 16":              "the lowest value and then the highest",
		"@limit 2 1":             "the lowest value and then the highest",
		"@limit inf inf":         "the lowest value and then the highest",
		"@limit 0 many":          `"many" is not a finite number`,
		"@limit 0.2 0.8":         "no int lies within",
		"@default 20 @limit 0 9": "limited to 0 to 9",
	} {
		_, err := annotatedControl("int", comment)
		testkit.WantError(t, err, "k.cl:3", cause)
	}
}

func TestExactlyTheValuesWithinALimitAreTaken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.IntRange(-9, 9).Draw(t, "low")
		high := rapid.IntRange(low, 9).Draw(t, "high")
		value := rapid.IntRange(-12, 12).Draw(t, "value")
		c, err := annotatedControl(rapid.SampledFrom([]string{"int", "float", "double"}).Draw(t, "type"), fmt.Sprint("@limit ", low, " ", high))
		if err != nil || c.CheckLimit(c.Default) != nil {
			t.Fatalf("it starts at %v: %v", c.Default, err)
		}
		got, err := c.Parse(fmt.Sprint(value))
		past, refused := errors.AsType[*LimitError](err)
		if refused {
			got = past.Nearest
		}
		nearest := min(max(value, low), high)
		if refused != (nearest != value) || !slices.Equal(got, []float64{float64(nearest)}) {
			t.Fatalf("it gives %v, %v", got, err)
		}
	})
}
