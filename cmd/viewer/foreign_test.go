package main

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// These tests run kernels that were written for other hosts, and have no annotations.

const placeOfItem = " int x = get_global_id(0), y = get_global_id(1); int2 p = (int2)(x, y); "

func foreignKernel(parameters, body string) string {
	const declarations = "typedef struct { char tag; int across; struct { short down; } inner; float3 tint; float gains[2]; } Shape;\n"
	return declarations + "kernel void k(" + parameters + ") {" + placeOfItem + body + "; }\n"
}

const twoImages = "read_only image2d_t src, write_only image2d_t dst"

// expectPixels compares the colours of a file with those that want gives for each place.
func expectPixels(t *testing.T, path string, want func(x, y int) [4]float32) {
	t.Helper()
	got := readImage(t, path)
	for y := range got.Size.H {
		for x := range got.Size.W {
			for c := range 3 {
				if math.Abs(float64(got.At(x, y)[c]-want(x, y)[c])) > 1.01/255 {
					t.Fatalf("at %d,%d it is %v, want %v", x, y, got.At(x, y), want(x, y))
				}
			}
		}
	}
}

func TestKernelsThatAreBoundByUseGiveACopy(t *testing.T) {
	testkit.Slow(t, "it builds many kernels")
	const buffers = "global const float4 *a, global float4 *b, "
	const byShape = "if (x < s.across && y < s.inner.down) b[y * s.across + x] = a[y * s.across + x] * (s.gains[1] + s.tint.y)"
	for name, c := range map[string]struct{ parameters, body, flags string }{
		"sides":   {buffers + "int u, int v", "if (x >= u || y >= v) return; b[y * u + x] = a[y * u + x]", ""},
		"steps":   {"global const uchar *a, int u, global uchar *b, int v", "*(global float4 *)(b + y * v + x * 16) = *(global const float4 *)(a + y * u + x * 16)", ""},
		"border":  {buffers + "int k", "int w = get_global_size(0); b[y * w + x] = a[(y + k) * (w + 2 * k) + x + k]", "--set k=5"},
		"length":  {buffers + "constant float *w, int q", "float s = 0; for (int i = 0; i < q; i++) s += w[i]; b[x + y * 37] = s * a[x + y * 37]", "--set w=1/4,1/2,1/4"},
		"inverse": {twoImages + ", float2 k", "const sampler_t s = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST; write_imagef(dst, p, read_imagef(src, s, (convert_float2(p) + 0.5f) * k))", ""},
		"added":   {twoImages + ", float k", "write_imagef(dst, p, read_imagef(src, p) - k)", ""},
		"floats":  {twoImages, "write_imagef(dst, p, get_image_channel_data_type(src) == CLK_FLOAT ? read_imagef(src, p) : 0)", ""},
		"halves":  {twoImages, "if (get_image_channel_data_type(dst) == CLK_UNORM_INT16) write_imagef(dst, p, read_imagef(src, p))", "--format rgba16"},
		"fields":  {buffers + "Shape s", byShape, "--set s.gains[1]=0.25 --set k.s.tint=0,0.75,0"},
		"pointer": {buffers + "constant Shape *t", "Shape s = *t; " + byShape, "--set t.gains[1]=0.25 --set 1.t.tint=0.75"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, picture := sampleFolder(t)
			testkit.Write(t, dir, "k.cl", foreignKernel(c.parameters, c.body))
			if p := launch(t, dir, "render -i in.png -k k.cl -o out.png "+c.flags).exits(t, 0); strings.Contains(p.stderr.String(), "warning") {
				t.Error(&p.stderr)
			}
			expectPixels(t, dir+"/out.png", picture.At)
		})
	}
}

func TestAStructIsSetByFieldsOrByAFile(t *testing.T) {
	testkit.Slow(t, "it renders several times")
	dir := t.TempDir()
	testkit.Write(t, dir, "k.cl", "typedef struct { uchar red; struct { uchar green; } more; } Ink;\n"+
		"kernel void k(write_only image2d_t dst, Ink ink) {"+placeOfItem+"write_imagef(dst, p, (float4)(ink.red, ink.more.green, 0, 255) / 255); }")
	testkit.Write(t, dir, "ink.bin", "\x33\x66")
	testkit.Write(t, dir, "set.toml", "version = 1\n[[nodes]]\nkernel = \"k.cl\"\nset.ink.red = 51\nset.\"ink.more.green\" = 102\n")
	testkit.Write(t, dir, "keys.toml", "version = 1\n[[nodes]]\nkernel = \"k.cl\"\nset.ink = { red = 51 }\nkeys.ink.more.green = [{ frame = 0, value = 102 }]\n")
	for _, flags := range []string{"-k k.cl --set ink.red=51 --set k.cl.ink.more.green=102", "-k k.cl --set ink=@ink.bin", "set.toml", "keys.toml"} {
		launch(t, dir, "render --size 4x4 -o out.png "+flags).exits(t, 0)
		expectPixels(t, dir+"/out.png", func(int, int) [4]float32 { return [4]float32{0.2, 0.4, 0} })
	}
	launch(t, dir, "render -k k.cl --set ink.blue=1 -o out.png").exits(t, exitUsage).said(t, `no control "ink.blue"`, "ink.more.green")
}

var suggestedFlag = regexp.MustCompile(`(--set|--bind|--camera) [^ \n]+`)

func TestTheFlagThatExplainsABlankResultCuresIt(t *testing.T) {
	testkit.Slow(t, "it builds many kernels")
	for name, c := range map[string]struct{ parameters, body, flags, says string }{
		"guess": {twoImages + ", float k", "write_imagef(dst, p, (float4)(step(k * 1.01f, read_imagef(src, p).xyz), 1))", "", "all black; k=1 is only a guess"},
		"cells": {twoImages, "write_imageui(dst, p, (uint4)(read_imageui(src, p).xyz / 128, 255))", "", "cells are 0 and 1"},
		"view":  {"global float2 *pos", "pos[y * 256 + x] = 50 + convert_float2(p)", "", "no vertex is in view: they lie from (50, 50, 0) to (305, 305, 0)"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := sampleFolder(t)
			testkit.Write(t, dir, "k.cl", foreignKernel(c.parameters, c.body))
			command := "render -i in.png -k k.cl -o out.png " + c.flags
			blank := launch(t, dir, command).exits(t, 0)
			blank.said(t, c.says)

			_, warning, _ := strings.Cut(blank.stderr.String(), "warning: ")
			cured := launch(t, dir, command+" "+suggestedFlag.FindString(warning)).exits(t, 0)
			if strings.Contains(cured.stderr.String(), "warning") || readImage(t, dir+"/out.png").Appearance(pixel.AsStored) != pixel.Varied {
				t.Errorf("%v is still blank:\n%s", cured.Args[1:], &cured.stderr)
			}
		})
	}
}

// A program may read a mask's numbers from the file, so only a flag may scale them.
func TestAMaskKeepsItsNumbersUnlessItsWhiteIsGiven(t *testing.T) {
	testkit.Slow(t, "it renders several times")
	dir := t.TempDir()
	testkit.Write(t, dir, "k.cl", foreignKernel("global uchar *out", "out[y * get_global_size(0) + x] = x > 1"))
	for flags, one := range map[string]float32{"": 1.0 / 255, "--bind out=output,white=1": 1} {
		launch(t, dir, "render -k k.cl --size 4x4 -o out.npy "+flags).exits(t, 0)
		if got := readImage(t, dir+"/out.npy").At(3, 0)[0]; math.Abs(float64(got-one)) > 1e-6 {
			t.Errorf("with %q a cell of 1 is %v, want %v", flags, got, one)
		}
	}
}

func TestTheSharedForeignKernels(t *testing.T) {
	testkit.Slow(t, "it builds 16 kernels")
	folder, err := filepath.Abs("../../../shared/cases/foreign")
	testkit.Must(t, err)
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the shared cases are not here:", err)
	}

	// A case without words must give a picture, with no warning.
	for name, c := range map[string]struct {
		status int
		says   string
	}{
		"asks_channel_type": {}, "control_starts_at_one": {}, "cube_given_but_refused": {}, "extent_not_known": {}, "front_back_positions": {},
		"host_struct": {}, "list_length_missed": {}, "needs_border": {}, "reciprocal_size": {}, "step_not_stride": {},
		"zero_one_cells":      {0, "white=1"},
		"geometry_off_screen": {0, "no vertex is in view"},
		"volume_launch":       {0, "it has the 64 slices side by side"},
		"host_macro":          {exitFailed, "-D SHIFT_BY=VALUE"},
		"list_too_short":      {exitFailed, "reads 9 elements"},
		"volume_as_table":     {},
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := sampleFolder(t)
			text, err := os.ReadFile(filepath.Join(folder, name+".cl"))
			testkit.Must(t, err)
			testkit.Write(t, dir, name+".cl", string(text))
			testkit.Write(t, dir, "any.cube", "LUT_3D_SIZE 2\n"+strings.Repeat("0.25 0 0\n1 1 1\n", 4))
			testkit.Must(t, imagefile.Write(dir+"/stack.tif", opaqueVolume(pixel.RGBA8)))
			command, _, _ := strings.Cut(strings.TrimPrefix(string(text), "// viewer "), "-o o.png")
			command = strings.NewReplacer("a.png", "in.png", "16x16", "2x2").Replace(command)

			p := launch(t, dir, command+"-o o.png").exits(t, c.status)
			p.said(t, c.says)
			if c.says == "" && (strings.Contains(p.stderr.String(), "warning") || readImage(t, dir+"/o.png").Appearance(pixel.AsStored) != pixel.Varied) {
				t.Errorf("there is no clean picture:\n%s", &p.stderr)
			}
		})
	}
}
