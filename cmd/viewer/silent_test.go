package main

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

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

func TestBenchPassesBypassedNodes(t *testing.T) {
	dir, picture := sampleFolder(t)
	const bypassed = "version = 1\n[[nodes]]\nname = \"off\"\nkernel = \"box\"\nbypass = true\n"

	testkit.Write(t, dir, "p.toml", bypassed+"[[nodes]]\nkernel = \"invert\"\ninputs = [\"off\"]\n")
	launch(t, dir, "bench p.toml -i in.png --frames 1 -o inverted.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/inverted.png"), 1e-5, testkit.Inverted(picture)))
	launch(t, dir, "bench p.toml --size 8x8 --frames 1").exits(t, 0)

	testkit.Write(t, dir, "p.toml", bypassed)
	launch(t, dir, "bench p.toml -i in.png --frames 1 -o same.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/same.png"), 1e-5, picture.At))
}

func TestAPerPixelFileIncludesFromTheCurrentFolder(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "white.h", "#define WHITE 1.0f\n")
	testkit.Write(t, dir, "kernels/negative.cl", "#include \"white.h\"\nfloat3 negative(float3 c) { return WHITE - c; }\n")
	launch(t, dir, "render -i in.png -k kernels/negative.cl -o out.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, testkit.Inverted(picture)))
}

func TestBlendSaysThatItCropsALayer(t *testing.T) {
	dir, _ := sampleFolder(t)
	launch(t, dir, "render -i in.png -k copy --size 50x30 -o large.png").exits(t, 0)
	launch(t, dir, "render -i in.png -i large.png -k blend -o out.png").exits(t, 0).
		said(t, "blend makes 37x19", "layer is 50x30", "cropped")
}
