package source

import (
	"fmt"
	"strings"
	"testing"
)

func TestUndefinedMacrosGetOneLine(t *testing.T) {
	src := FromText("k.cl", "#if cn != 3\n#endif\nsome code\n")
	for errors, want := range map[string]string{
		"use of undeclared identifier 'SHIFT'|use of undeclared identifier 'SHIFT'": "k.cl:3:1: error: SHIFT is not defined; if the kernel's host defines it, give -D SHIFT=VALUE",
		"unknown type name 'Ti'|expected ';'|use of undeclared identifier 'cn'":     "k.cl:3:1: error: Ti, cn are not defined; if the kernel's host defines them, give -D Ti=VALUE -D cn=VALUE",
		"use of undeclared identifier 'colr'":                                       "k.cl:3:1: error: use of undeclared identifier 'colr'\n    some code",
		"use of undeclared identifier 'CLK_NEAREST'":                                "k.cl:3:1: error: use of undeclared identifier 'CLK_NEAREST'\n    some code",
	} {
		var log strings.Builder
		for i, text := range strings.Split(errors, "|") {
			fmt.Fprintf(&log, "%s0:3:%d: error: %s\n", markerPrefix, i+1, text)
		}
		if got := src.Explain(log.String()); got != want {
			t.Errorf("%s gives\n%s", errors, got)
		}
	}
}
