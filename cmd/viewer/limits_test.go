package main

import (
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestTheDevicesLimitIsNamed(t *testing.T) {
	dir := t.TempDir()
	testkit.Must(t, imagefile.Write(dir+"/wide.png", pixel.NewImage(pixel.Size{W: 20000, H: 2}, pixel.RGBA8)))
	testkit.Write(t, dir, "trail.cl", trailKernel)
	trails := strings.Repeat(" -k trail.cl", 3) + " --bind last=previous:dst"
	for line, words := range map[string][]string{
		"-i wide.png -k invert":              {"input 1 is 20000x2, and the largest image on"},
		"-k julia --size 4000x4000" + trails: {"the pipeline takes", "has 1024 MiB of memory"},
	} {
		launch(t, dir, "POCL_MEMORY_LIMIT=1 render --device cpu -o out.png "+line).exits(t, 1).said(t, words...)
	}
	if slices.Contains(fileNames(t, dir), "out.png") {
		t.Error("a picture was written")
	}
}
