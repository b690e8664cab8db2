package pixel

import "testing"

func TestAppearance(t *testing.T) {
	grey := func(level float32) [4]float32 { return [4]float32{level, level, level, 1} }
	for name, c := range map[string]struct {
		at                func(x, y int) [4]float32
		stored, displayed Appearance
	}{
		"a ramp":          {func(x, _ int) [4]float32 { return grey(float32(x) / 12) }, Varied, Varied},
		"a negative ramp": {func(x, _ int) [4]float32 { return grey(float32(-x)) }, Varied, Black},
		"a bright ramp":   {func(x, _ int) [4]float32 { return grey(float32(x + 1)) }, Varied, Flat},
		"cells":           {func(x, _ int) [4]float32 { return grey(float32(x%2) / 255) }, Faint, Faint},
		"one row":         {func(_, y int) [4]float32 { return grey(float32(min(y, 1))) }, NearlyFlat, NearlyFlat},
		"no alpha":        {func(x, _ int) [4]float32 { return [4]float32{float32(x)} }, Transparent, Transparent},
	} {
		m := NewImage(Size{W: 12, H: 12}, RGBA32F)
		for i := range m.Size.Pixels() {
			m.Set(i%12, i/12, c.at(i%12, i/12))
		}
		stored := m.Appearance(AsStored)
		displayed := m.Appearance(AsDisplayed)
		if stored != c.stored || displayed != c.displayed {
			t.Errorf("%s is %d as stored and %d as displayed", name, stored, displayed)
		}
	}
}
