package shader

import (
	"encoding/binary"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func compiled(t *testing.T, text string, flags ...string) (*Shader, error) {
	t.Helper()
	dir := t.TempDir()
	testkit.Write(t, dir, "s.comp", "#version 450\nlayout(local_size_x = 64) in;\n"+text)
	testkit.Run(t, dir, "glslangValidator", append(flags, "s.comp", "-o", "s.spv")...)
	src, err := source.Options{}.Load(filepath.Join(dir, "s.spv"))
	testkit.Must(t, err)
	s, _, err := FromModule(src)
	return s, err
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
		if diff := cmp.Diff(want, describeBinding(t, s)); diff != "" || s.Dims != 1 {
			t.Errorf("%s: %d dimensions\n%s", flag, s.Dims, diff)
		}
	}
}

func TestEveryFormatIsReadFromAModule(t *testing.T) {
	text := ""
	for i, format := range imageFormats {
		kind := map[bool]string{true: "i"}[format[len(format)-1] == 'i']
		if kind != "" && format[len(format)-2] == 'u' {
			kind = "u"
		}
		text += "layout(" + format + ", binding = " + Type{}.format([]float64{float64(i)}) + ") writeonly uniform " + kind + "image2D as_" + format + ";\n"
	}
	s, err := compiled(t, text+"void main() {}", "-G")
	testkit.Must(t, err)
	if len(s.Uniforms) != 39 || slices.ContainsFunc(s.Uniforms, func(u Uniform) bool { return u.Path != "as_"+u.Format || !formatName.MatchString(u.Format) }) {
		t.Errorf("got %+v", s.Uniforms)
	}
}

func TestModulesThatCannotRunAreRefused(t *testing.T) {
	const out = "layout(binding = 0) writeonly uniform image2D dst;\n"
	for _, c := range []struct{ flag, text, want string }{
		{"-V", "layout(push_constant) uniform P { float x; };", "which are Vulkan's"},
		{"-V", "layout(binding = 1) uniform texture2D t;", "t is of type texture2D"},
		{"-G", "layout(binding = 1) buffer B { float x[]; };", "B is a storage buffer"},
		{"-G", "layout(binding = 1) uniform sampler2DArray layers;", "layers is of type sampler2DArray"},
		{"-G", "layout(binding = 0) writeonly uniform image2D more;", "dst and more both have binding 0"},
	} {
		_, err := compiled(t, out+c.text+"\nvoid main() { imageStore(dst, ivec2(0), vec4(1)); }", c.flag)
		testkit.WantError(t, err, "s.spv", c.want)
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
					if s, _, err := FromModule(src); err == nil {
						s.Kernel()
					}
				}
			})
		}
	}
}
