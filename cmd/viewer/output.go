package main

import (
	"encoding/json"
	"fmt"
	"os"
	"text/tabwriter"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/interop"
)

// logf prints a message for the user on standard error.
func logf(format string, values ...any) { fmt.Fprintf(os.Stderr, "viewer: "+format+"\n", values...) }

func logRoute(info interop.Info) { logf("%v", info) }

// redirectStdout points descriptor 1 at standard error, so that a kernel's printf cannot corrupt a report or a
// picture. It returns the real standard output.
func redirectStdout() *os.File {
	fd, err := unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil || unix.Dup2(unix.Stderr, unix.Stdout) != nil {
		return os.Stdout
	}
	return os.NewFile(uintptr(fd), "standard output")
}

func printJSON[T any](s *session, document T) error {
	encoder := json.NewEncoder(s.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// printTable prints text whose columns are separated by tabs, with the columns aligned.
func printTable(s *session, text string) error {
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	if _, err := table.Write([]byte(text)); err != nil {
		return err
	}
	return table.Flush()
}
