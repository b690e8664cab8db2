package pixel

import "testing"

func TestOpaqueSeesEveryPixel(t *testing.T) {
	for _, format := range []Format{RGBA8, RGBA16, RGBA16F, RGBA32F} {
		for odd := range 11 {
			m := Pattern(Size{W: 11, H: 1}, format, 0)
			m.MakeOpaque()
			if !m.Opaque() {
				t.Fatalf("%v: an opaque picture is not", format)
			}
			m.Set(odd, 0, [4]float32{1, 1, 1, 0.99})
			if m.Opaque() {
				t.Errorf("%v: the alpha of pixel %d went unseen", format, odd)
			}
		}
	}
}

func TestOnlyAMaskCountsAsAnAlphaMask(t *testing.T) {
	for want, pairs := range map[bool][][2][4]float32{
		true:  {{{1, 0, 0, 1}, {0, 1, 0, 0}}},
		false: {{{1, 0, 0, 0}, {0, 1, 0, 0}}, {{1, 1, 1, 1}, {0, 0, 0, 0}}, {{0.5, 0, 0, 0.5}, {0, 0.2, 0, 0.2}}},
	} {
		for _, pair := range pairs {
			m := NewImage(Size{W: 2, H: 1}, RGBA8)
			m.Set(0, 0, pair[0])
			m.Set(1, 0, pair[1])
			if m.HasAlphaMask() != want {
				t.Errorf("%v: want %v", pair, want)
			}
		}
	}
}
