package cl

import "testing"

func TestBareKeepsOnlyTheCode(t *testing.T) {
	text := "#line 1 \"a.cl\"\n// one\nint a = 1; /* two\n*/\r\n#line 9\nchar *b = \"//\";\n"
	got := bare(text)
	want := `inta=1;char*b="//";`
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
