package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestADecimalCommaLocaleChangesNothing(t *testing.T) {
	testkit.Slow(t, "it compiles a locale")
	dir, _ := sampleFolder(t)
	if _, err := os.Stat("/usr/share/i18n/locales/de_DE"); err != nil {
		t.Skip("the locales package is not installed")
	}
	testkit.Run(t, dir, "localedef", "-i", "de_DE", "-f", "ISO-8859-1", dir+"/de_DE")
	german := "LOCPATH=" + dir + " LC_ALL=de_DE "
	if half := testkit.Run(t, dir, "env", strings.Fields(german+"printf %.1f 1")...).String(); half != "1,0" {
		t.Fatalf("the locale writes %s", half)
	}

	testkit.Write(t, dir, "a.cube", "LUT_1D_SIZE 2\n0.125 0.25 0.5\n0.75 0.875 1.0\n")
	testkit.Write(t, dir, "s.comp", `#version 430
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D src; writeonly uniform image2D dst; uniform float gain = 0.75;
void main() { ivec2 p = ivec2(gl_GlobalInvocationID); imageStore(dst, p, texelFetch(src, p, 0) * gain + 0.125); }`)
	testkit.Write(t, dir, "p.toml", `version = 1
fps = 12.5
inputs.a = 'in.png'
[[nodes]]
kernel = 'k.cl'
define.LIFT = 0.25
set.gain = 1.5
[[nodes]]
kernel = 's.comp'
`)
	const function = `float3 k(float3 c, int2 p, float gain, float time) {
    if (p.x + p.y == 0) printf("at %.2f\n", time);
    return c * gain * 0.5f + (float)LIFT * time;
}`

	var results []string
	for i, locale := range []string{"LC_ALL=C ", german} {
		// Each text is new to the caches, so that the compiler runs under that locale.
		testkit.Write(t, dir, "k.cl", fmt.Sprintf("constant char run[] = %q;\n", fmt.Sprint(dir, i))+function)
		p := launch(t, dir, locale+"render p.toml -k lut -i in.png -i a.cube --frames 1-1 -o out.pfm").exits(t, 0)
		p.said(t, "at 0.08")
		figures := launch(t, dir, locale+"diff in.png out.pfm --json").exits(t, 0).stdout.String()
		results = append(results, testkit.Read(t, dir+"/out.pfm")+figures)
	}
	if results[0] != results[1] {
		t.Error("the results differ")
	}
}
