package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func writeText(path string, failure error) error {
	return Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		return errors.Join(err, failure)
	})
}

func TestFailedWriteLosesNothing(t *testing.T) {
	dir := t.TempDir()
	path := testkit.Write(t, dir, "out", "old")
	testkit.WantError(t, writeText(path, errors.New("disk full")), path, "disk full")
	entries, _ := os.ReadDir(dir)
	if text, _ := os.ReadFile(path); string(text) != "old" || len(entries) != 1 {
		t.Errorf("the file has %q, and the folder %v", text, entries)
	}
}

func TestWriteKeepsLinkAndMode(t *testing.T) {
	dir := t.TempDir()
	target := testkit.Write(t, dir, "out", "old")
	link := filepath.Join(dir, "link")
	testkit.Must(t, os.Chmod(target, 0o600))
	testkit.Must(t, os.Symlink(target, link))
	testkit.Must(t, writeText(link, nil))

	info, _ := os.Stat(target)
	if text, _ := os.ReadFile(target); string(text) != "new" || info.Mode() != 0o600 {
		t.Errorf("the target has %q and mode %v", text, info.Mode())
	}
}

func TestWriteFollowsALinkToNothing(t *testing.T) {
	dir := t.TempDir()
	testkit.Must(t, os.Symlink("out", dir+"/link"))
	testkit.Must(t, writeText(dir+"/link", nil))
	if text := testkit.Read(t, dir+"/out"); text != "new" {
		t.Errorf("the target has %q", text)
	}

	testkit.Must(t, os.Symlink("loop", dir+"/loop"))
	testkit.WantError(t, writeText(dir+"/loop", nil), "loop", "links")
}

func TestReadRefusals(t *testing.T) {
	dir := t.TempDir()
	big := testkit.Write(t, dir, "big", "12345")
	for path, want := range map[string]string{dir: "folder", "/dev/zero": "device", big: "limit"} {
		_, err := Read(path, 4)
		testkit.WantError(t, err, path, want)
	}
}
