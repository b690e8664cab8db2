// Headless finds the edges in a PNG or JPEG file, and needs no display. The pixels go in and out as DLPack tensors.
//
//	go run ./examples/headless assets/sample.jpg edges.png
package main

import (
	"cmp"
	"errors"
	"image"
	"image/draw"
	_ "image/jpeg"
	"image/png"
	"log"
	"os"

	"example.com/kernelscope/interop/bridge"
	"example.com/kernelscope/interop/dlpack"
)

const source = `
const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void edges(read_only image2d_t src, write_only image2d_t dst, float gain) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    int2 x = (int2)(1, 0);
    int2 y = (int2)(0, 1);
    float4 across = read_imagef(src, edge, p + x) - read_imagef(src, edge, p - x);
    float4 down = read_imagef(src, edge, p + y) - read_imagef(src, edge, p - y);
    write_imagef(dst, p, (float4)(gain * hypot(across, down).xyz, 1));
}`

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: headless INPUT OUTPUT.png")
	}
	picture, err := load(os.Args[1])
	if err == nil {
		err = findEdges(picture)
	}
	if err == nil {
		err = save(os.Args[2], picture)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func findEdges(picture *image.NRGBA) error {
	b, err := bridge.OpenHeadless(bridge.Options{})
	if err != nil {
		return err
	}
	defer b.Close()
	log.Print(b.Info())

	w := picture.Rect.Dx()
	h := picture.Rect.Dy()
	src, errSrc := b.NewTexture(w, h, bridge.RGBA8, bridge.ReadOnly)
	dst, errDst := b.NewTexture(w, h, bridge.RGBA8, bridge.WriteOnly)
	program, errBuild := b.Build(source)
	pixels, errPixels := dlpack.Of(picture.Pix, h, w, 4)
	if err := cmp.Or(errSrc, errDst, errBuild, errPixels); err != nil {
		return err
	}

	if err := src.Write(pixels); err != nil {
		return err
	}
	if err := b.Acquire(src, dst); err != nil {
		return err
	}
	const gain = 3
	errRun := program.Run("edges", w, h, src, dst, gain)
	errRelease := b.Release()
	if err := cmp.Or(errRun, errRelease); err != nil {
		return err
	}

	result, err := dst.Read()
	if err != nil {
		return err
	}
	defer result.Close()
	picture.Pix, err = dlpack.Values[uint8](result)
	return err
}

func load(path string) (*image.NRGBA, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded, _, err := image.Decode(file)
	if err != nil {
		return nil, err
	}
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, picture.Rect.Min, draw.Src)
	return picture, nil
}

func save(path string, picture image.Image) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(file, picture), file.Close())
}
