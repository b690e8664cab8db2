package app

import (
	"testing"

	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

func TestAnEditTurnsFramesIntoAVolumeAndBack(t *testing.T) {
	const (
		onFrames = `kernel void k(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, read_imagef(src, p));
}`
		onVolume = `kernel void k(read_only image3d_t src, write_only image3d_t dst) {
    int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(dst, p, read_imagef(src, p));
}`
	)
	// The red of a voxel is 10 + 20 z.
	volume := pixel.NewImage(pixel.Size{W: 6, H: 4, D: 5}, pixel.RGBA8)
	for row := range volume.Size.Rows() {
		for x := range volume.Size.W {
			volume.Set(x, row, [4]float32{float32(10+20*(row/volume.Size.H)) / 255, 0, 0, 1})
		}
	}
	dir := t.TempDir()
	testkit.Must(t, imagefile.Write(dir+"/stack.tif", volume))
	kernel := testkit.Write(t, dir, "k.cl", onFrames)
	p := openWindow(t, workspace.Pipeline{Inputs: []string{dir + "/stack.tif"}, Kernels: []string{kernel}})
	p.waitForRed(10)

	testkit.Write(t, dir, "k.cl", onVolume)
	p.waitForRed(50)
	p.do(func(v *Viewer) { v.Player.SetVolumeView(render.VolumeView{Projection: render.MaximumProjection}) })
	p.waitForRed(90)

	// The input is compared in the same view as the result.
	p.waitFor("the result equals the input", func(v *Viewer) bool {
		errors := v.Inspector.Inspect(inspector.Request{Compare: inspector.Difference}).Errors
		return errors != nil && errors.Channels[0].Max < 1e-6 && errors.Channels[0].Min > -1e-6
	})
	p.do(func(v *Viewer) { v.Exporter.ExportPicture(dir + "/out.tif") })
	testkit.Until(t, "the whole volume is exported", func() bool {
		info, err := imagefile.Probe(dir + "/out.tif")
		return err == nil && info.Frames == volume.Size.D
	})

	testkit.Write(t, dir, "k.cl", onFrames)
	p.waitForRed(10)
	p.do(func(v *Viewer) { v.Player.Seek(3) })
	p.waitForRed(70)
}
