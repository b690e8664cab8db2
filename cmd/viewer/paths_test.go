package main

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/testkit"
)

// Every file and folder has the same awkward name, and so does the working directory.
func TestAwkwardNamesWorkEverywhere(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
	const name = "-a b é 50%done:x 'q\" [*]?,=#$(x)\\\n"
	dir := filepath.Join(t.TempDir(), name)
	picture := pixel.Pattern(pixel.Size{W: 16, H: 8}, pixel.RGBA8, 1)
	testkit.Write(t, dir, name+"/é > 'h'.h", "#define ONE 1\n")
	testkit.Write(t, dir, name+".cl",
		"#include \"é > 'h'.h\"\nfloat3 flip(float3 c, constant float *w) { return ONE + w[1] * c; }\n")
	testkit.Write(t, dir, name+".txt", "0 -1")
	const pipeline = "version = 1\ninputs.a = %q\n[[nodes]]\nkernel = %q\ninclude = '.'\nset.w = %q\n"
	testkit.Write(t, dir, name+"/"+name+".toml", fmt.Sprintf(pipeline, name+".png", "../"+name+".cl:flip", "@../"+name+".txt"))
	for _, path := range []string{name, name + "/" + name} {
		testkit.Must(t, imagefile.Write(dir+"/"+path+".png", picture))
	}
	testkit.Must(t, syscall.Mkfifo(dir+"/"+name+"/pipe.png", 0o600)) // --each must not wait for a named pipe

	for output, args := range map[string][]string{
		name + "/out.tif": {
			"-i", name + ".png", "-k", name + ".cl:flip", "-I", name, "--set", "w=@" + name + ".txt",
			"--trace", name + ".json", "-o", name + "/out.tif",
		},
		name + "/f00.tif":          {"-o", name + "/f%02d.tif", "--", name + "/" + name + ".toml"},
		name + "/" + name + ".tif": {"--each", name + "/*.png", "-k", "invert", "-o", name + "/{name}.tif"},
	} {
		launch(t, dir, "render", args...).exits(t, 0)
		testkit.Must(t, testkit.Compare(readImage(t, dir+"/"+output), 0.5/255, testkit.Inverted(picture)))
	}
	if trace := testkit.Read(t, dir+"/"+name+".json"); !strings.Contains(trace, "flip") {
		t.Errorf("the trace is %.200s", trace)
	}
	launch(t, dir, "diff --max-error 0 --", name+"/out.tif", name+"/f00.tif").exits(t, 0)
	if p := launch(t, dir, "inspect -I", name, "--", name+".cl").exits(t, 0); !strings.Contains(p.stdout.String(), "flip") {
		t.Error(&p.stdout)
	}

	testkit.Need(t, "ffmpeg")
	launch(t, dir, "render -i", name+"/f%02d.tif", "-o", name+"/-a: 'é\" 5%.mkv").exits(t, 0)
	launch(t, dir, "render -i", name+"/-a: 'é\" 5%.mkv", "-k", "invert", "-o", frames.Escape(name)+"%d.tif").exits(t, 0)
	if got := readImage(t, dir+"/"+name+"0.tif"); got.Size != picture.Size {
		t.Error(got.Size)
	}
}

// A pipeline file names files to read and kernels to run. None of its keys can start a program, write a file or reach
// a server.
func TestAPipelineReachesNothingButItsFiles(t *testing.T) {
	dir, picture := sampleFolder(t)
	server, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	called := make(chan bool)
	go func() {
		caller, err := server.Accept()
		if err == nil {
			_ = caller.Close()
		}
		called <- err == nil
	}()

	url := "http://" + server.Addr().String() + "/a.mp4"
	options := "1 -Xclang -dependency-file -Xclang made -save-temps $(touch made) `touch made`"
	testkit.Write(t, dir, options+"/h.h", "")
	testkit.Write(t, dir, "k.cl", "#include \"h.h\"\n#if 0\n#include \"absent.h\"\n#endif\n"+gainKernel)
	testkit.Write(t, dir, "list.mp4", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n"+url+"\n#EXT-X-ENDLIST\n")
	const pipeline = "version = 1\ninputs.a = 'in.png'\n[[nodes]]\nkernel = 'k.cl'\ndefine.X = %q\ninclude = %[1]q\n"
	whole := fmt.Sprintf(pipeline, options)
	path := testkit.Write(t, dir, "p.toml", whole)
	before := fileNames(t, dir)
	out := t.TempDir() + "/out.png"

	launch(t, dir, "render p.toml -o", out).exits(t, 0)
	if !bytes.Equal(readImage(t, out).Pix, picture.Pix) {
		t.Error("the options have changed the picture")
	}

	for _, c := range []struct{ old, replacement, message string }{
		{"in.png", url, "no such file"},
		{"in.png", "concat:in.png|in.png", "no such file"},
		{"in.png", "|touch made", "no such file"},
		{"in.png", "list.mp4", "list.mp4"},
		{"version = 1", "version = 1\noutput = 'made.png'", "nothing is named"},
		{`X = "1`, `X = "\n#include <made>\n1`, "on one line"},
	} {
		testkit.Must(t, os.WriteFile(path, []byte(strings.Replace(whole, c.old, c.replacement, 1)), 0o644))
		launch(t, dir, "render p.toml -o", out).exits(t, exitFailed).said(t, "p.toml:", c.message)
	}

	_ = server.Close()
	if <-called || !slices.Equal(fileNames(t, dir), before) {
		t.Errorf("the server was called, or the folder has changed: %q", fileNames(t, dir))
	}
}

func TestIncludeLeadsUpFromALinksTarget(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "real/job/k.cl", "#include \"../g.h\"\nfloat3 f(float3 c) { return G; }\n")
	testkit.Write(t, dir, "real/g.h", "#define G 1 - c\n")
	testkit.Write(t, dir, "g.h", "#define G c\n")
	testkit.Must(t, os.Symlink("real/job", dir+"/link"))
	launch(t, dir, "render -i in.png -k link/k.cl -o link/../out.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/real/out.png"), 1e-5, testkit.Inverted(picture)))
}
