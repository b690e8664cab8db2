package testkit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// CheckAPIRecord compares the lines that describe a part of the public interface with their record in api/. With
// KERNELSCOPE_RECORD=1 it adds new lines to the record. It never removes a line, since a lost line is a breaking change.
func CheckAPIRecord(t *testing.T, name string, current []string) {
	t.Helper()
	path := filepath.Join(Root(t), "api", name)
	record := strings.FieldsFunc(Read(t, path), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range record {
		if !slices.Contains(current, line) {
			t.Errorf("released, and now gone or changed: %s", line)
		}
	}

	added := slices.DeleteFunc(slices.Clone(current), func(line string) bool { return slices.Contains(record, line) })
	if os.Getenv("KERNELSCOPE_RECORD") != "" {
		all := slices.Compact(slices.Sorted(slices.Values(append(record, added...))))
		Must(t, os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644))
	} else if len(added) > 0 {
		t.Errorf("api/%s lacks these; if they are to be kept for good, run this test with KERNELSCOPE_RECORD=1:\n%s",
			name, strings.Join(added, "\n"))
	}
}
