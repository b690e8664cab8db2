package files

import (
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/testkit"
)

func TestAPendingFileHasNoNameUntilItIsComplete(t *testing.T) {
	dir := t.TempDir()
	probe, err := os.OpenFile(dir, os.O_RDWR|unix.O_TMPFILE, 0o600)
	if err != nil {
		t.Skipf("the temporary folder has no files without a name: %v", err)
	}
	defer probe.Close()

	pending, err := NewPendingFile(dir + "/out.txt")
	testkit.Must(t, err)
	_, err = pending.WriteString("whole")
	testkit.Must(t, err)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("a kill would leave %v", entries)
	}
	testkit.Must(t, pending.Commit())
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || testkit.Read(t, dir+"/out.txt") != "whole" {
		t.Errorf("the folder has %v", entries)
	}
}

func TestOnlyThePendingFilesOfDeadProcessesAreSwept(t *testing.T) {
	dir := t.TempDir() + "/"
	living, livingName, err := createHidden(dir)
	testkit.Must(t, err)
	defer living.Close()
	dead, deadName, err := createHidden(dir)
	testkit.Must(t, err)
	testkit.Must(t, dead.Close())

	foreign := testkit.Write(t, dir, ".kernelscope-00000000-"+strings.Repeat("A", 26)+".tmp", "")
	old := testkit.Write(t, dir, ".kernelscope-"+strings.Repeat("B", 26)+".tmp", "")
	other := testkit.Write(t, dir, ".kernelscope-notes.tmp", "")
	for _, path := range []string{old, other} {
		testkit.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*foreignFileAge)))
	}

	testkit.Must(t, WriteBytes(dir+"out.txt", nil))
	for path, stays := range map[string]bool{
		livingName: true, deadName: false, foreign: true, old: false, other: true,
	} {
		if Exists(path) != stays {
			t.Errorf("%s: want it to stay: %v", path, stays)
		}
	}
}
