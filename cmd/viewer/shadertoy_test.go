package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// toyExport counts frames in Buffer A. Buffer A also keeps Buffer B's last frame, and Buffer B doubles this frame's count.
// The image reads Buffer A through channel 2, the keyboard, an empty channel, and never its music.
const toyExport = `{"Shader": {"ver": "0.1", "renderpass": [
{"name": "Image", "type": "image", "outputs": [{"id": 37}],
 "inputs": [{"id": 257, "ctype": "buffer", "channel": 2}, {"id": 33, "ctype": "keyboard", "channel": 0}, {"id": 19, "ctype": "music", "channel": 1}],
 "code": "void mainImage(out vec4 c, vec2 p) {\n c = at(iChannel2, p).xywz + at(iChannel0, p) + at(iChannel3, p);\n}"},
{"name": "Buf B", "type": "buffer", "outputs": [{"id": 258}], "inputs": [{"id": 257, "ctype": "buffer", "channel": 0}],
 "code": "void mainImage(out vec4 c, vec2 p) {\n c = 2. * at(iChannel0, p);\n}"},
{"name": "Sound", "type": "sound", "code": "vec2 mainSound(int s, float t) { return vec2(0); }"},
{"name": "Common", "type": "common", "code": "vec4 at(sampler2D s, vec2 p) {\r\n return texture(s, p / iResolution.xy);\r\n}"},
{"name": "Buf A", "type": "buffer", "outputs": [{"id": 257}],
 "inputs": [{"id": 257, "ctype": "buffer", "channel": 0}, {"id": 258, "ctype": "buffer", "channel": 1}],
 "code": "void mainImage(out vec4 c, vec2 p) {\n c = vec4(at(iChannel0, p).x + 1., at(iChannel1, p).x, 0, .25);\n}"}
]}}`

// textureExport shows a texture on the left and a video on the right.
const textureExport = `[{"ver": "0.1", "renderpass": [{"name": "Image", "type": "image", "inputs": [
 {"channel": 0, "type": "texture", "filepath": "/media/a/in.png", "sampler": {"filter": "mipmap", "wrap": "repeat", "vflip": "true"}},
 {"channel": 1, "type": "video", "filepath": "/media/a/../clip.webm", "sampler": {"filter": "nearest", "vflip": "false"}}],
 "code": "void mainImage(out vec4 c, vec2 p) { vec2 uv = p / iResolution.xy; c = uv.x < .5 ? texture(iChannel0, uv + 1.) : texture(iChannel1, uv); }"
}]}]`

func TestShadertoyExportRunsItsBuffersInOrder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.Write(t, dir, "toy.json", toyExport)
	testkit.Write(t, dir, "toy.txt", toyExport)
	launch(t, dir, "import toy.json -o toy").exits(t, 0)
	if names := fileNames(t, dir+"/toy"); !slices.Equal(names, []string{"buffer_a.frag", "buffer_b.frag", "common.glsl", "image.frag", "pipeline.toml"}) {
		t.Errorf("import wrote %v", names)
	}

	for _, pipeline := range []string{"toy.json --format rgba16f", "-k toy.txt --shaders opencl", "toy/pipeline.toml"} {
		p := launch(t, dir, "render "+pipeline+" --size 8x4 --frames 2-2 --depth 32f -o out.npy").exits(t, 0)
		if got := readImage(t, dir+"/out.npy").At(3, 1); got != [4]float32{3, 4, 0.25, 1} {
			t.Errorf("%s: frame 2 is %v", pipeline, got)
		}
		if !strings.HasSuffix(pipeline, ".toml") {
			p.said(t, "the sound pass is left out", "iChannel0 of Image is the keyboard")
		}
	}

	testkit.Must(t, os.Remove(dir+"/toy/buffer_a.frag"))
	launch(t, dir, "import toy.json -o toy").exits(t, 1).said(t, "toy/buffer_b.frag is there already")
	if len(fileNames(t, dir+"/toy")) != 4 {
		t.Error("a refused import wrote a file")
	}
}

func TestShadertoyPicturesAreInputs(t *testing.T) {
	t.Parallel()
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "toy.json", textureExport)
	launch(t, dir, "render toy.json -o out.png").exits(t, 1).said(t, "needs 1 picture(s)", "iChannel1 of Image is the video clip.webm")
	launch(t, dir, "inspect toy.json").exits(t, 0)

	launch(t, dir, "render -i in.png -k invert -o inverted.png").exits(t, 0)
	launch(t, dir, "render toy.json -i inverted.png --size 37x19 -o out.png").exits(t, 0).said(t, "asks for mipmaps", "iChannel1 of Image has vflip off")
	got := readImage(t, dir+"/out.png")
	for x, want := range map[int][4]float32{3: picture.At(3, 2), 30: readImage(t, dir+"/inverted.png").At(30, 2)} {
		want[3] = 1
		if got.At(x, 2) != want {
			t.Errorf("pixel %d,2 is %v, want %v", x, got.At(x, 2), want)
		}
	}

	launch(t, dir, "import toy.json -o toy").exits(t, 0).said(t, "give the input video1 a file")
	launch(t, dir, "render toy/pipeline.toml -i inverted.png --size 37x19 -o imported.png").exits(t, 0)
	launch(t, dir, "diff out.png imported.png --max-error 0").exits(t, 0)
}

func TestShadertoyMistakesNameThePass(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, mistake := range []struct{ old, new, want string }{
		{"2. * at", "two * at", "toy.json/buffer_b.frag:2: error"},
		{"p / iResolution", "q / iResolution", "toy.json/common.glsl:2: error"},
		{"at(iChannel3, p)", "at(iChannel1, p)", `iChannel1 of Image is of the type "music"`},
	} {
		testkit.Write(t, dir, "toy.json", strings.Replace(toyExport, mistake.old, mistake.new, 1))
		launch(t, dir, "render toy.json -o out.png").exits(t, 1).said(t, mistake.want)
	}
	launch(t, dir, "render -k invert -k toy.json -o out.png").exits(t, 1).said(t, "a whole pipeline")
}
