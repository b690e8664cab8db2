package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// corpusSize is odd, so that few pixels lie exactly on an edge that a shader draws at a round fraction of the picture.
var corpusSize = pixel.Size{W: 199, H: 113}

// TestOtherPeoplesShadersAgreeWithGL runs the shaders of gl-transitions and of ISF-Files both ways, for three frames. It takes a
// sample, unless KERNELSCOPE_TEST_SHADERS is "all". With KERNELSCOPE_TEST_SHOTS it saves the pictures that differ.
func TestOtherPeoplesShadersAgreeWithGL(t *testing.T) {
	const sampleEvery = 29
	paths := slices.Concat(testkit.SharedImages(t, "../shaders/transitions/*.glsl"), testkit.SharedImages(t, "../shaders/isf/*.fs"))
	var pictures []*pixel.Image
	for _, path := range testkit.SharedImages(t, "photos/*") {
		photo, err := imagefile.Read(path)
		testkit.Must(t, err)
		pictures = append(pictures, photo.Thumbnail(corpusSize))
	}

	rig := newShaderRig(t)
	for i, path := range paths {
		if i%sampleEvery != 0 && os.Getenv("KERNELSCOPE_TEST_SHADERS") != "all" {
			continue
		}
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			var results []*pixel.Image
			for _, api := range bothAPIs {
				got, err := rig.render(shaderRun{path: path, pictures: pictures, size: corpusSize, format: pixel.RGBA8, frames: 3}, api)
				if err != nil && strings.Contains(err.Error(), "is sound") {
					t.Skip(err)
				}
				testkit.Must(t, err)
				results = append(results, got)
			}

			if corner := results[0].At(0, 0); results[0].Every(func(c rgba) bool { return c == corner }) {
				t.Log("flat: GL's picture has one colour, so its agreement shows little")
			}
			share := shareAgreeing(results[0], results[1], 2.5/255)
			if share >= 0.99 {
				return
			}
			saveDifference(t, name, results)
			if cause, known := knownDifferences[name]; known {
				t.Logf("differs: %.1f%% of the pixels agree; %s", 100*share, cause)
			} else {
				t.Errorf("only %.1f%% of the pixels are within 2/255", 100*share)
			}
		})
	}
}

var knownDifferences = map[string]string{}

func saveDifference(t *testing.T, name string, results []*pixel.Image) {
	folder := os.Getenv("KERNELSCOPE_TEST_SHOTS")
	for i, api := range bothAPIs {
		if folder != "" {
			testkit.Must(t, imagefile.Write(filepath.Join(folder, name+"."+string(api)+".png"), results[i]))
		}
	}
}
