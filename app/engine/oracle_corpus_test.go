package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// corpusSize is odd, so that few pixels lie exactly on an edge that a shader draws at a round fraction of the picture.
var corpusSize = pixel.Size{W: 199, H: 113}

// forEachSampledShader runs a subtest for some of the wanted shaders of gl-transitions and of ISF-Files, with a run of three
// frames. It takes all of them if KERNELSCOPE_TEST_SHADERS is "all".
func forEachSampledShader(t *testing.T, wanted func(path string) bool, test func(*testing.T, shaderRun)) {
	const sampleEvery = 29
	paths := slices.Concat(testkit.SharedImages(t, "../shaders/transitions/*.glsl"), testkit.SharedImages(t, "../shaders/isf/*.fs"))
	paths = slices.DeleteFunc(paths, func(path string) bool { return !wanted(path) })
	var pictures []*pixel.Image
	for _, path := range testkit.SharedImages(t, "photos/*") {
		photo, err := imagefile.Read(path)
		testkit.Must(t, err)
		pictures = append(pictures, photo.Thumbnail(corpusSize))
	}

	for i, path := range paths {
		if i%sampleEvery != 0 && os.Getenv("KERNELSCOPE_TEST_SHADERS") != "all" {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			test(t, shaderRun{path: path, pictures: pictures, size: corpusSize, format: pixel.RGBA8, frames: 3})
		})
	}
}

func TestOtherPeoplesShadersAgreeWithGL(t *testing.T) {
	rig := newShaderRig(t)
	forEachSampledShader(t, func(string) bool { return true }, func(t *testing.T, run shaderRun) { checkAgreement(t, rig, run) })
}

// mustRender is like render, but fails the test on an error. It skips a shader that needs sound.
func (r shaderRig) mustRender(t testing.TB, run shaderRun, api workspace.ShaderAPI) *pixel.Image {
	t.Helper()
	got, err := r.render(run, api)
	if err != nil && strings.Contains(err.Error(), "is sound") {
		t.Skip(err)
	}
	testkit.Must(t, err)
	return got
}

// checkAgreement requires that 99% of a shader's pixels agree both ways, or else that they do once a known cause is taken out.
func checkAgreement(t *testing.T, rig shaderRig, run shaderRun) {
	const enough = 0.99
	share := agreement(t, rig, run)
	if share >= enough {
		return
	}

	for _, known := range knownDifferences {
		if slices.Contains(known.shaders, filepath.Base(run.path)) {
			t.Logf("differs: %.1f%% of the pixels agree, because %s", 100*share, known.cause)
			run.defines = known.defines
			run.text = hashFactor.ReplaceAllString(testkit.Read(t, run.path), "1.37$1")
			share = agreement(t, rig, run)
		}
	}
	if share < enough {
		t.Errorf("only %.1f%% of the pixels are within 2/255", 100*share)
	}
}

// agreement runs a shader both ways, and returns the share of its pixels that are within 2/255.
func agreement(t *testing.T, rig shaderRig, run shaderRun) float64 {
	var results []*pixel.Image
	for _, api := range bothAPIs {
		results = append(results, rig.mustRender(t, run, api))
	}

	if corner := results[0].At(0, 0); results[0].Every(func(c rgba) bool { return c == corner }) {
		t.Log("flat: GL's picture has one colour, so its agreement shows little")
	}
	return shareAgreeing(results[0], results[1], 2.5/255)
}
