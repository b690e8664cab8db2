package perpixel

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

func FuzzWrap(f *testing.F) {
	f.Add("float4 tone(float4 c, int2 p,\nfloat gain, // @default 2\nbool on) { return c * gain; }")
	f.Add("#define K 2\ntypedef float3 rgb;\n#if A\nrgb f(rgb a, rgb b, float2 uv) { return a; }\n#else\nrgb f(int x, int y, constant float w[]) { return K; }\n#endif")
	f.Fuzz(func(t *testing.T, text string) {
		src, err := source.Options{}.LoadText("f.cl", text)
		if err != nil {
			return
		}
		wrapped, err := Wrap(src, "")
		if err != nil {
			t.Fatal(err)
		}
		if wrapped == src {
			return
		}
		kernels := signature.Parse(wrapped).Unconfirmed()
		if wrapped.Unwrapped != src.Text || len(kernels) == 0 {
			t.Fatalf("it has %d kernels:\n%s", len(kernels), wrapped.Text)
		}
		for _, k := range kernels {
			f := k.Function
			if len(k.Params) != len(f.Names) || len(f.Declared) != len(f.Names) || k.Params[len(k.Params)-1].Type.Access != "write_only" {
				t.Fatalf("%+v is not the kernel of %+v", k.Params, f)
			}
			if fused := Fuse("both", []FusedFunction{{Source: wrapped, Kernel: k}, {Source: wrapped, Kernel: k}}, true); !strings.Contains(fused.Text, "kernel void both(") {
				t.Fatal(fused.Text)
			}
		}
	})
}
