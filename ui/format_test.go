package ui

import "testing"

func TestFormatToWidth(t *testing.T) {
	countCharacters := func(text string) float32 { return float32(len(text)) }
	for _, test := range []struct {
		value float64
		width float32
		want  string
	}{
		{0, 9, "0"},
		{0.123456, 9, "0.1235"},
		{0.123456, 4, "0.12"},
		{12.3456, 9, "12.35"},
		{1234567, 9, "1234567"},
		{1234567, 5, "1.2e6"},
		{0.00002, 9, "2e-05"},
		{0.00002, 4, "2e-5"},
	} {
		if got := formatToWidth(test.value, test.width, countCharacters); got != test.want {
			t.Errorf("%g in %g characters is %q, want %q", test.value, test.width, got, test.want)
		}
	}
}

func TestFormatToLength(t *testing.T) {
	for length, want := range map[int]string{20: "0.33333334", 6: "0.3333", 1: "0.3"} {
		if got := formatToLength(1.0/3, length); got != want {
			t.Errorf("a third in %d characters is %q, want %q", length, got, want)
		}
	}
}
