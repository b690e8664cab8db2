package metadata

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/image/metadata/ifd"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const everything = Kinds(math.MaxUint8)

// preview stands for a JPEG in a maker note.
const preview = "\xff\xd8\xff\xdb tables \xff\xda pixels \xff\xd9"

// cameraEXIF returns an EXIF block with a location, and with a maker note that is pinned at offset 300 and holds a preview.
func cameraEXIF(layout ifd.Layout) []byte {
	note := ifd.Field{Tag: ifd.TagMakerNote, Type: ifd.Undefined, Data: []byte("Lens and Secret " + preview + " and more"), Pin: 300}
	return layout.Block(ifd.Directory{ifd.Text(tagMake, "Maker"), ifd.Shorts(tagOrientation, 8)}.
		WithSub(ifd.TagEXIF, ifd.Directory{note, ifd.Shorts(tagPixelXDimension, 1)}).
		WithSub(ifd.TagGPS, ifd.Directory{ifd.Text(28, "Secret area")}))
}

const packet = `<x:xmpmeta xmlns:x="adobe:ns:meta/"><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:t="http://ns.adobe.com/tiff/1.0/">
<!-- Secret --><r:Description r:about="" xmlns:dji="http://www.dji.com/drone-dji/1.0/" dji:GpsLongtitude="Secret" dji:Opacity="1" t:Orientation="6">
<t:ImageWidth>1</t:ImageWidth><dji:List><r:Bag><r:li dji:City="Secret" dji:Name="a &amp; b"/><r:li>/9j/4AAQ</r:li></r:Bag></dji:List>
</r:Description></r:RDF></x:xmpmeta>`

const iptc = "\x1c\x02\x19\x00\x03cat\x1c\x02\x5a\x00\x06Secret\x1c\x02\xca\x80\x02\x00\x07Preview"

func TestMakerNotesStayInPlaceWithoutTheirPreviews(t *testing.T) {
	for _, layout := range []ifd.Layout{{}, {BigEndian: true}} {
		var s Set
		s.AddEXIF(cameraEXIF(layout))
		carried, notes := s.Carry(Destination{Holds: everything})
		if block := carried.EXIFBlock(0); bytes.Contains(block, []byte("Secret")) || !bytes.Contains(block, []byte("Maker")) ||
			len(notes) != 1 || !strings.Contains(notes[0], "maker note") {
			t.Errorf("by default: %q, %q", block, notes)
		}

		carried, notes = s.Carry(Destination{Holds: everything, Policy: All})
		block := carried.EXIFBlock(0)
		want := "Lens and Secret " + strings.Repeat("\x00", len(preview)) + " and more"
		if !bytes.HasPrefix(block[300:], []byte(want)) || !bytes.HasPrefix(block, layout.Header(0)[:4]) || len(notes) > 0 {
			t.Errorf("with all: %q, %q", block, notes)
		}
	}
}

func TestXMPIsFilteredByMeaningWhateverItsPrefixes(t *testing.T) {
	var s Set
	s.AddXMP([]byte(packet))
	carried, _ := s.Carry(Destination{Holds: everything, Width: 40})
	got := string(carried.XMP[0])
	for word, wanted := range map[string]bool{
		"Secret": false, "/9j/": false, `dji:Opacity="1"`: true, `t:Orientation="1"`: true, "<t:ImageWidth>40<": true, "a &amp; b": true, `xmlns:t=`: true,
	} {
		if strings.Contains(got, word) != wanted {
			t.Errorf("%q is wanted %v in:\n%s", word, wanted, got)
		}
	}

	s = Set{}
	s.AddXMP([]byte(packet[:300]))
	if carried, notes := s.Carry(Destination{Holds: everything}); carried.XMP != nil || len(notes) != 1 || !strings.Contains(notes[0], "damaged") {
		t.Error(carried.XMP, notes)
	}
}

func TestIPTCLosesLocationsAndPreviews(t *testing.T) {
	s := Set{IPTC: []byte(iptc)}
	for policy, want := range map[Policy]string{WithoutLocation: iptc[:8], All: iptc[:19], None: ""} {
		if carried, _ := s.Carry(Destination{Holds: everything, Policy: policy}); string(carried.IPTC) != want {
			t.Errorf("policy %d keeps %q", policy, carried.IPTC)
		}
	}
}

func TestPhotoshopsPathsAreNoted(t *testing.T) {
	var s Set
	s.AddPhotoshop([]byte("8BIM\x07\xd0\x03cut\x00\x00\x00\x02ab"))
	if _, notes := s.Carry(Destination{Holds: everything}); s.Empty() || len(notes) != 1 || !strings.Contains(notes[0], "paths") {
		t.Error(notes)
	}
}

func TestTextInALayoutTagIsNotMetadata(t *testing.T) {
	const tagMinSampleValue, tagOfAMicroscope = 280, 34682
	var s Set
	s.AddEXIF(ifd.Layout{}.Block(ifd.Directory{ifd.Text(tagMinSampleValue, "a"), ifd.Text(tagOfAMicroscope, "b")}))
	if len(s.EXIF) != 1 || !s.EXIF.Has(tagOfAMicroscope) {
		t.Error(s.EXIF)
	}
}

func TestNamesOfLocations(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "GPSLatitude exif:GPSAltitudeRef GPS:Longitude latitude IPTC:City State Province-State CountryCode LocationShown Sublocation geo_lat hdrp_makernote",
		false: "Opacity velocity allocation SubjectLocation CiAdrCity Statement deepImageState displacement geometry template",
	} {
		for name := range strings.FieldsSeq(names) {
			if isLocationName(name) != want {
				t.Errorf("%s names a location: %v", name, !want)
			}
		}
	}
}

func TestResolutions(t *testing.T) {
	if got := FromPerMetre(11811, 5906); got != (Resolution{300, 150, Inch}) {
		t.Error(got)
	}
	if got := FromPerMetre(1000, 1000); got != (Resolution{10, 10, Centimetre}) {
		t.Error(got)
	}
	if x, y := NewResolution(1, float64(float32(40.0/33)), NoUnit).Ratio(math.MaxUint16); x != 33 || y != 40 {
		t.Error(x, y)
	}
}

// Damage may disguise the name of a location. But it must never crash a parser, and what is carried must never be damaged.
func TestDamageIsSurvived(t *testing.T) {
	resources := (&Set{IPTC: []byte(iptc)}).Photoshop()
	rapid.Check(t, func(t *rapid.T) {
		damaged := func(whole []byte) []byte {
			data := bytes.Clone(whole)
			for range rapid.IntRange(0, 4).Draw(t, "changes") {
				data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
			}
			return data[:len(data)-rapid.SampledFrom([]int{0, 0, 1, len(data) / 2}).Draw(t, "cut")]
		}
		var s Set
		s.AddEXIF(damaged(cameraEXIF(ifd.Layout{BigEndian: rapid.Bool().Draw(t, "big-endian")})))
		s.AddXMP(damaged([]byte(packet)))
		s.AddPhotoshop(damaged(resources))
		s.AddText(TextEntry{Keyword: rawProfilePrefix + "exif", Value: rapid.String().Draw(t, "profile")})
		s.AddText(TextEntry{Keyword: rapid.String().Draw(t, "keyword"), Value: rapid.String().Draw(t, "value")})

		out := Destination{Policy: Policy(rapid.IntRange(0, 1).Draw(t, "policy")), Holds: Kinds(rapid.Byte().Draw(t, "holds"))}
		carried, _ := s.Carry(out)
		var again Set
		again.AddAttributes(carried.AllAttributes())
		main, _, _ := carried.SplitXMP(500)
		again.AddXMP(main)
		if _, notes := again.Carry(Destination{Policy: All, Holds: everything}); len(notes) > 0 {
			t.Fatal(notes)
		}
	})
}
