package cl

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestEveryCodeOfTheHeaderHasItsName(t *testing.T) {
	header, err := os.ReadFile("/usr/include/CL/cl.h")
	if err != nil {
		t.Skip("OpenCL's headers are not in /usr/include")
	}
	codes, _, _ := strings.Cut(string(header), "CL_FALSE") // the negative numbers after this are not errors
	found := regexp.MustCompile(`#define (CL_\w+) +(-\d+)`).FindAllStringSubmatch(codes, -1)
	if len(found) < 60 {
		t.Fatalf("only %d codes were found in the header", len(found))
	}
	for _, define := range found {
		code, _ := strconv.Atoi(define[2])
		if got := (&Error{"clCall", code}).Error(); !strings.Contains(got, " "+define[1]+" ") {
			t.Errorf("%s reads: %s", define[1], got)
		}
	}
}
