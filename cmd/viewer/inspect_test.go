package main

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestInspectShowsEveryGuess(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "inc/types.h", "#ifdef WIDE\ntypedef float4 texel;\n#else\ntypedef uchar4 texel;\n#endif\n")
	testkit.Write(t, dir, "k.cl", "#include <types.h>\n"+
		"kernel void k(global texel *result, global texel *pInput0, int n, float gain) {}\n"+
		"kernel void odd(global float *a, global float *b) {}")
	for _, c := range []struct{ flags, want string }{
		{
			"k.cl:k -I inc",
			"result global uchar4* output, pInput0 global uchar4* input:1, n int count, gain float control",
		},
		{
			"k.cl:k -Iinc -DWIDE --bind gain=time --bind pInput0=previous --bind n=control",
			"result global float4* output, pInput0 global float4* previous:result, n int control, gain float time",
		},
	} {
		var found struct {
			Kernels []struct {
				Args []struct{ Name, Type, Role, Why string }
			}
		}
		launch(t, dir, "inspect --json "+c.flags).exits(t, 0).decodeJSON(t, &found)
		var got []string
		for _, a := range found.Kernels[0].Args {
			if a.Why != "" {
				got = append(got, a.Name+" "+a.Type+" "+a.Role)
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s gave %q", c.flags, got)
		}
	}

	testkit.Write(t, dir, "inc/types.h", "typedef float4 texel;")
	for _, env := range []string{"", "OCL_ICD_VENDORS=/nowhere OCL_ICD_FILENAMES= "} {
		out := launch(t, dir, env+"inspect k.cl -I inc").exits(t, exitFailed).stdout.String()
		if !strings.Contains(out, "pInput0") || !strings.Contains(out, "--bind a=input") {
			t.Errorf("want both kernels, and the flag that binds the second:\n%s", out)
		}
	}
}
