package editor

import "testing"

func TestReplacingAllMatches(t *testing.T) {
	const text = "É gain = Gain * again.x; // gain"
	for search, want := range map[Search]string{
		{Text: "gain"}:                  "É $1 = $1 * a$1.x; // $1",
		{Text: "gain", MatchCase: true}: "É $1 = Gain * a$1.x; // $1",
		{Text: "gain", WholeWord: true}: "É $1 = $1 * again.x; // $1",
		{Text: ".x", WholeWord: true}:   "É gain = Gain * again$1; // gain",
		{Text: "é"}:                     "$1 gain = Gain * again.x; // gain",
	} {
		span, with := ReplaceAll(text, search.Matches(text), "$1")
		if got := text[:span.Start] + with + text[span.End:]; got != want {
			t.Errorf("%+v gives %q", search, got)
		}
	}
}

func TestTheNextMatchWrapsAround(t *testing.T) {
	matches := Search{Text: "a"}.Matches("a a a")
	if second, wrapped := FirstFrom(matches, 1), FirstFrom(matches, 5); second != 1 || wrapped != 0 {
		t.Errorf("the next matches are %d and %d", second, wrapped)
	}
}
