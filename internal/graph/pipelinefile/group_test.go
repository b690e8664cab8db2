package pipelinefile

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/testkit"
)

// withGroups is written as the writer writes it.
const withGroups = `version = 1

[inputs]
photo = {}

[controls]
levels = { type = "int", value = 3, range = [1, 9], limit = "1,inf", help = "How many." }
tint = { type = "float3", value = [1, 0.5, 0], color = true, keys = [{ frame = 2, value = [0, 0, 1] }] }

[groups."my level"]
repeat = "levels + 1"
carry.photo = "half"
carry."half.low" = "up"

[[nodes]]
name = "half"
kernel = "resize"
group = "my level"
size = "1/2"

[[nodes]]
name = "up"
kernel = "resize"
group = "my level"
size = "photo*3/4"
repeat = 2
expressions.filter = "min(round, 1)"
`

func TestGroupsAndControlsAreWrittenAsTheyWereRead(t *testing.T) {
	d, err := Parse("p.toml", []byte(withGroups))
	testkit.Must(t, err)
	if got := d.Text(""); got != withGroups {
		t.Errorf("it is written as:\n%s", got)
	}
}

func TestMistakesInGroupsAndControlsNameTheirPlace(t *testing.T) {
	for _, c := range [][3]string{
		{`"1/2"`, `"0.5"`, `p.toml:19: nodes[1].size: "0.5" is not a size`},
		{`"1/2"`, `"1/0"`, "the numbers of a fraction are from 1"},
		{`"1/2"`, `"up"`, `p.toml:19: nodes[1].size: "up" is not above this node`},
		{`"1/2"`, `"nowhere/2"`, `nothing is named "nowhere"`},
		{"levels + 1", "levels +", "p.toml:11: groups.my level.repeat"},
		{"levels + 1", "1, 2", "a count is one number"},
		{"levels + 1", "2.5", "a whole number"},
		{`carry.photo = "half"`, `carry.half = "photo"`, `"photo" is not a node of the group`},
		{"[[nodes]]", "[groups.empty]\n[[nodes]]", "p.toml:15: groups.empty: it has no nodes"},
		{`group = "my level"`, `group = "other"`, "p.toml:18: nodes[1].group: there is no such group"},
		{"levels = {", "time = {", "p.toml:7: controls.time"},
		{"value = 3, ", "", "controls.levels: value: it is missing"},
		{`"int"`, `"image2d_t"`, "is not a type of number"},
		{"min(round, 1)", "min($round, 1)", "p.toml:27: nodes[2].expressions.filter"},
	} {
		_, err := Parse("p.toml", []byte(strings.Replace(withGroups, c[0], c[1], 1)))
		testkit.WantError(t, err, c[2])
	}
}

func TestAnyEditOfGroupsIsReadOrRefusedWithItsPlace(t *testing.T) {
	placed := regexp.MustCompile(`^p\.toml:\d+`)
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.IntRange(0, len(withGroups)-3).Draw(t, "at")
		edited := withGroups[:at] + rapid.StringMatching(`[a1 ."/*%,(\[\]{}]{0,2}`).Draw(t, "text") + withGroups[at+rapid.IntRange(0, 3).Draw(t, "cut"):]
		d, err := Parse("p.toml", []byte(edited))
		if err != nil {
			if !placed.MatchString(err.Error()) {
				t.Fatal(err)
			}
			return
		}
		if _, err := Parse("p.toml", []byte(d.Text(""))); err != nil {
			t.Fatalf("%v, in:\n%s", err, d.Text(""))
		}
	})
}

func TestARelativeSizeReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term := rapid.IntRange(1, 9)
		size := RelativeSize{
			Of:    Ref{Name: rapid.SampledFrom([]string{"", "photo", "a b", "2x", "x2"}).Draw(t, "name")},
			Scale: plan.Scale{Numerator: term.Draw(t, "numerator"), Denominator: term.Draw(t, "denominator")},
		}
		_, got, err := ParseNodeSize(size.String())
		if err != nil || got.Of != size.Of || got.Scale.Numerator*size.Scale.Denominator != size.Scale.Numerator*got.Scale.Denominator {
			t.Fatalf("%v reads back as %v: %v", size, got, err)
		}
	})
}
