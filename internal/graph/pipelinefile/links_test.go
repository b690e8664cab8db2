package pipelinefile

import (
	"os"
	"testing"

	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/testkit"
)

func TestDotsLeadUpFromALinksTarget(t *testing.T) {
	top := files.Canonical(t.TempDir())
	for _, name := range []string{"real/job/x", "real/both.png", "other/both.png", "real/b1.png", "other/b1.png", "other/old.png", "other/o1.png"} {
		testkit.Write(t, top, name, "")
	}
	link := top + "/other/link"
	testkit.Must(t, os.Symlink("../real/job", link))
	for name, want := range map[string]string{
		"../both.png": "/real/both.png", "../b%d.png": "/real/b%d.png",
		"../old.png": "/other/old.png", "../o%d.png": "/other/o%d.png", // These exist only beside the link, so the path is taken as written.
	} {
		text := "version = 1\n[inputs]\na = '" + name + "'\n[[nodes]]\nkernel = 'invert'"
		for _, from := range []string{link + "/", ""} {
			t.Chdir(link)
			for range 2 { // The second time, read the text as it was saved.
				d, err := Parse(from+"p.toml", []byte(text))
				testkit.Must(t, err)
				if got := AbsoluteInput(d.Inputs[0].File); got != top+want {
					t.Errorf("from %q, this reads %s:\n%s", from, got, text)
				}
				if from != "" {
					text = d.Text(link)
				}
			}
		}
	}
}

func TestABackslashInAPathIsPointedOut(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "sub/a.png", "")
	_, err := Parse(dir+"/p.toml", []byte("version = 1\n[inputs]\na = 'sub\\a.png'\n[[nodes]]\nkernel = 'invert'"))
	testkit.WantError(t, err, "p.toml:3", "backslash")
}
