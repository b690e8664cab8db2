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

func TestAValuePastALimitIsRefusedWithItsPlace(t *testing.T) {
	dir, _ := sampleFolder(t)
	const limit = "radius is limited to 0 to 16"
	launch(t, dir, "render -i in.png -k median --set radius=30 -o out.png").exits(t, 2).said(t, "--set radius=30", limit)
	for _, line := range []string{"set.radius = 30", "keys.radius = [{ frame = 0, value = 1 }, { frame = 9, value = 30 }]"} {
		testkit.Write(t, dir, "p.toml", "version = 1\n[[nodes]]\nkernel = \"median\"\n"+line+"\n")
		launch(t, dir, "render p.toml -i in.png -o out.png").exits(t, 1).said(t, "p.toml:4", limit)
	}
	for _, command := range []string{"list", "inspect median --set radius=12"} {
		if shown := launch(t, dir, command).exits(t, 0).stdout.String(); !strings.Contains(shown, "0 to 8, limit 0 to 16") {
			t.Errorf("%s does not show the limit:\n%s", command, shown)
		}
	}
}
