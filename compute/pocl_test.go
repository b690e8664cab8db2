package compute

import "testing"

func TestPoCLCacheTextKeepsOnlyTheCode(t *testing.T) {
	text := "#line 1 \"a.cl\"\n// one\nint a = 1; /* two\n*/\r\n#line 9\nchar *b = \"//\";\n"
	got := poclCacheText(text)
	want := `inta=1;char*b="//";`
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
