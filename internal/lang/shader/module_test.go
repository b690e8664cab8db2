package shader

import (
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/testkit"
)

func compiled(t *testing.T, text string, flags ...string) (*Program, error) {
	t.Helper()
	dir := t.TempDir()
	testkit.Write(t, dir, "s.comp", "#version 450\nlayout(local_size_x = 64) in;\n"+text)
	testkit.Run(t, dir, "glslangValidator", append(flags, "s.comp", "-o", "s.spv")...)
	src, err := source.Options{}.Load(filepath.Join(dir, "s.spv"))
	testkit.Must(t, err)
	return Compile(src)
}

func TestModulesBindByWhatTheyKeep(t *testing.T) {
	const text = `layout(binding = 2, r32ui) uniform uimage2D dst;
		layout(binding = 1) uniform sampler2D second;
		layout(binding = 0, r16f) uniform image2D first;
		layout(location = 4) uniform vec2 gain = vec2(2, 3); // @range 0 9
		layout(binding = 3) uniform P { float lift; bool on; };
		void main() { ivec2 p = ivec2(gl_GlobalInvocationID.x, 0); imageStore(dst, p, uvec4(gain.x * lift * float(on) * imageLoad(first, p) + texelFetch(second, p, 0))); }`
	for flag, want := range map[string][]string{
		"-g": {"dst, r32ui uimage2D, output, texture", "second, sampler2D, input:1, texture", "first, r16f image2D, input:2, texture",
			"gain, vec2, control, 2,3, range 0 to 9", "lift, float, control, 1, range 0 to 4", "on, bool, control, 0, range 0 to 1"},
		"--quiet": {"first, r16f image2D, input:1, texture", "second, sampler2D, input:2, texture", "dst, r32ui uimage2D, output, texture",
			"gain, vec2, control, 2,3, range 0 to 6", "lift, float, control, 1, range 0 to 4", "on, uint, control, 1, range 0 to 16"},
		"-g0": {"image0, r16f image2D, input:1, texture", "sampler1, sampler2D, input:2, texture", "image2, r32ui uimage2D, output, texture",
			"location4, vec2, control, 2,3, range 0 to 6", "binding3_offset0, float, control, 0, range -1 to 1", "binding3_offset4, uint, control, 0, range 0 to 16"},
	} {
		s, err := compiled(t, text, "-G", flag)
		testkit.Must(t, err)
		if diff := cmp.Diff(want, describeBinding(t, s)); diff != "" || s.Kernels()[0].Dims != 1 {
			t.Errorf("%s: %d dimensions\n%s", flag, s.Kernels()[0].Dims, diff)
		}
	}
}

func TestEveryFormatIsReadFromAModule(t *testing.T) {
	text := ""
	for i, format := range spirv.ImageFormats {
		kind := map[bool]string{true: "i"}[format[len(format)-1] == 'i']
		if kind != "" && format[len(format)-2] == 'u' {
			kind = "u"
		}
		text += "layout(" + format + ", binding = " + Type{}.format([]float64{float64(i)}) + ") writeonly uniform " + kind + "image2D as_" + format + ";\n"
	}
	s, err := compiled(t, text+"void main() {}", "-G")
	testkit.Must(t, err)
	if len(s.Uniforms) != 39 || slices.ContainsFunc(s.Uniforms, func(u Uniform) bool { return u.Path != "as_"+u.Format }) {
		t.Errorf("got %+v", s.Uniforms)
	}
}

func TestModulesThatGLCannotRunSayWhy(t *testing.T) {
	const out = "layout(binding = 0) writeonly uniform image2D dst;\n"
	for _, c := range []struct{ flag, text, want string }{
		{"-V", "layout(push_constant) uniform P { float x; };", "which are Vulkan's"},
		{"-V", "layout(binding = 1) uniform texture2D t;", "which are Vulkan's"},
		{"-G", "layout(binding = 0) writeonly uniform image2D more;", "dst and more both have binding 0"},
	} {
		p, err := compiled(t, out+c.text+"\nvoid main() { imageStore(dst, ivec2(0), vec4(1)); }", c.flag)
		testkit.Must(t, err)
		testkit.WantError(t, p.WhyNotGL(), "s.spv", c.want)
	}
}

func TestDamagedModulesAreReadWithoutAPanic(t *testing.T) {
	for _, name := range []string{"uniforms.spv", "pair.spv", "kernels.spv"} {
		whole := []byte(testkit.Read(t, filepath.Join(testkit.Root(t), "internal", "testkit", "fixtures", "testdata", "shaders", name)))
		for cut := range len(whole) {
			if _, err := source.FromModule(name, whole[:cut]); err == nil {
				t.Fatalf("the first %d bytes of %s were taken", cut, name)
			}
		}
		for range 10 {
			rapid.Check(t, func(t *rapid.T) {
				data := slices.Clone(whole)
				for range rapid.IntRange(1, 12).Draw(t, "changes") {
					at := int(rapid.Uint32().Draw(t, "at") * 2654435761 % uint32(len(data)/4))
					binary.LittleEndian.PutUint16(data[4*at:], rapid.OneOf(rapid.Uint16Range(0, 100), rapid.Uint16()).Draw(t, "word"))
				}
				if src, err := source.FromModule(name, data); err == nil {
					signature.InModule(src)
					if src.Language == source.GLSL {
						checkModule(t, src)
					}
				}
			})
		}
	}
}

// checkModule requires either an error that names the file, or a program within the limits whose uniforms can be laid out.
func checkModule(t *rapid.T, src *source.Source) {
	p, err := Compile(src)
	if err == nil {
		for _, u := range p.Uniforms {
			if u.Type.Opaque == "" && u.Type.Numbers() > maxNumbers || len(p.Uniforms) > maxUniforms {
				t.Fatalf("%+v, one of %d", u, len(p.Uniforms))
			}
			if u.Block > 0 && u.Type.Opaque == "" {
				u.CopyToBlock(make([]byte, p.Blocks[u.Block-1].Bytes), make([]byte, u.Type.Numbers()*u.Type.ScalarBytes()))
			}
		}
		_, err = binding.Bind(src.Name(), p.Kernels(), "")
	}
	if err != nil && !strings.Contains(err.Error(), src.Name()) {
		t.Fatalf("the error does not name the file: %v", err)
	}
}
