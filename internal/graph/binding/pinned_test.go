package binding

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/testkit"
)

// The first body shows that a is the width and that in has four channels. The second shows other things.
func TestPinnedParametersBindAlikeWithAnotherBody(t *testing.T) {
	declarations := []string{
		"global const float *in", "global float4 *out", "int a", "int b", "float lift", "float4 tint", "float2 centre", "float time",
		"float2 spot /* @point */", "int mode /* @menu A, B */", "float t /* @bind rising_progress */", "global uint *packed /* @bind input */",
		"sampler_t s", "uint iterations /* @limit 3 9 */",
	}
	const (
		position = "int x = get_global_id(0), y = get_global_id(1);"
		first    = position + "if (x >= a) return; int i = y * a + x; out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];"
		second   = position + "if (y >= a || x >= b) return; out[y * b + x] = in[y * b + x] + lift;"
	)
	kernelWith := func(declarations []string, body string) []signature.Kernel {
		return kernelsIn("kernel void k(\n" + strings.Join(declarations, ",\n") + "\n) {" + body + "}")
	}
	mustBind := func(kernels []signature.Kernel) *Node {
		node, err := Bind("k.cl", kernels, "")
		testkit.Must(t, err)
		return node
	}
	difference := func(a, b *Node) string {
		return cmp.Diff(a.Controls, b.Controls, cmpopts.IgnoreFields(Control{}, "Guessed")) +
			cmp.Diff(a.Passes[0].Args, b.Passes[0].Args, cmpopts.IgnoreUnexported(Arg{}), cmpopts.IgnoreFields(Arg{}, "Why"))
	}

	original := kernelWith(declarations, first)
	want := mustBind(original)
	if difference(want, mustBind(kernelWith(declarations, second))) == "" {
		t.Fatal("the bodies lead to the same guesses")
	}

	pinned, err := Pinned(original)
	testkit.Must(t, err)
	var written []string
	for i, param := range pinned[0].Params {
		text, _, _ := strings.Cut(declarations[i], "/*")
		for _, tag := range param.Notes.Tags {
			text += fmt.Sprintf(" /* @%s %s */", tag.Name, tag.Text)
		}
		written = append(written, text)
	}
	got := mustBind(kernelWith(written, second))
	if diff := difference(want, got); diff != "" || got.Warnings != nil {
		t.Errorf("%s\n%s\n%q", strings.Join(written, "\n"), diff, got.Warnings)
	}
	if original[0].Params[0].Notes.Tags != nil {
		t.Error("Pinned has changed its argument")
	}
}
