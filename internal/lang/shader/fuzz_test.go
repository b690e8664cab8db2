package shader

import (
	"encoding/binary"
	"testing"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/testkit"
)

// checkShader requires either an error that names the file, or a shader within the limits whose uniforms can be laid
// out and bound.
func checkShader(t *testing.T, file string, s *Shader, err error) {
	t.Helper()
	if err != nil {
		testkit.WantError(t, err, file)
		return
	}
	for _, u := range s.Uniforms {
		if u.Type.Opaque == "" && u.Type.Numbers() > maxNumbers || len(s.Uniforms) > maxUniforms {
			t.Fatalf("%+v, one of %d", u, len(s.Uniforms))
		}
		if u.Block > 0 && u.Type.Opaque == "" {
			u.CopyToBlock(make([]byte, s.Blocks[u.Block-1].Bytes), make([]byte, u.Type.Numbers()*u.Type.ScalarBytes()))
		}
	}
	if _, err := binding.Bind(file, []signature.Kernel{s.Kernel()}, ""); err != nil {
		testkit.WantError(t, err, file)
	}
}

func FuzzGLSL(f *testing.F) {
	f.Add("#version 430\n// Help.\n#define J(a, b) a ## b\n#if defined(J) && (1 << 2) > 3\nlayout(J(rgba, 8)) writeonly uniform image2D dst;\n#endif\n" +
		"const int N = 2;\nstruct S { vec2 a[N]; mat2 m; };\nuniform S s[2]; // @range 0 1\nuniform B { bool on; } b;\nuniform sampler2D src; uniform int w = 3;\n" +
		"void main() { if (gl_GlobalInvocationID.x >= w) return; imageStore(dst, ivec2(gl_GlobalInvocationID.xy), texture(src, s[0].a[1])); }")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := reflectText(text)
		checkShader(t, "s.comp", s, err)
	})
}

func FuzzSPIRV(f *testing.F) {
	assemble := func(instructions ...[]uint32) []byte {
		words := []uint32{0x07230203, 0x10000, 0, 99, 0}
		for _, in := range instructions {
			words = append(append(words, uint32(len(in))<<16|in[0]), in[1:]...)
		}
		data, _ := binary.Append(nil, binary.LittleEndian, words)
		return data
	}
	// A shader with an image and a block that holds an array of vectors.
	f.Add(assemble([]uint32{15, 5, 1, 'm'}, []uint32{16, 1, 17, 8, 8, 1}, []uint32{5, 5, 'o'}, []uint32{71, 5, 25}, []uint32{71, 10, 2}, []uint32{71, 9, 6, 16},
		[]uint32{72, 10, 0, 35, 16}, []uint32{22, 2, 32}, []uint32{25, 3, 2, 1, 0, 0, 0, 2, 1}, []uint32{32, 4, 0, 3}, []uint32{59, 4, 5, 0},
		[]uint32{21, 6, 32, 0}, []uint32{43, 6, 7, 3}, []uint32{23, 8, 2, 4}, []uint32{28, 9, 8, 7}, []uint32{30, 10, 9}, []uint32{32, 11, 2, 10}, []uint32{59, 11, 12, 2},
		[]uint32{54, 0, 1, 0, 0}, []uint32{8, 0, 1, 1}, []uint32{61, 3, 13, 5}, []uint32{99, 13, 7, 7}, []uint32{56}))
	// A kernel with a pointer to vectors, and a struct.
	f.Add(assemble([]uint32{15, 6, 1, 'k'}, []uint32{22, 2, 32}, []uint32{23, 3, 2, 4}, []uint32{32, 4, 5, 3}, []uint32{30, 5, 2, 3}, []uint32{32, 6, 7, 5}, []uint32{71, 8, 38, 2},
		[]uint32{54, 0, 1, 0, 0}, []uint32{55, 4, 7}, []uint32{55, 6, 8}, []uint32{248, 9}, []uint32{57, 0, 10, 1, 7, 8}, []uint32{253}, []uint32{56}))
	f.Fuzz(func(t *testing.T, data []byte) {
		src, err := source.FromModule("s.spv", data)
		if err != nil {
			testkit.WantError(t, err, "s.spv")
			return
		}
		if _, err := spirv.Parse(spirv.WithoutLines(data)); err != nil {
			t.Fatalf("without its lines: %v", err)
		}
		kernels := signature.InModule(src)
		for _, k := range kernels {
			if _, err := binding.Bind("s.spv", kernels, k.Name); err != nil {
				testkit.WantError(t, err, "s.spv")
			}
		}
		s, _, err := FromModule(src)
		checkShader(t, "s.spv", s, err)
	})
}
