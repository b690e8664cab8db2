package metadata

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/metadata/ifd"
)

// TextEntry is an entry of a PNG's text, or a JPEG's comment, in UTF-8.
type TextEntry struct {
	Keyword, Value       string
	Language, Translated string // the value's language, and the keyword in that language; both are usually empty
}

// The keywords that have a meaning beyond PNG.
const (
	KeywordComment   = "Comment"
	KeywordXMP       = "XML:com.adobe.xmp"
	rawProfilePrefix = "Raw profile type "
)

// AddText adds a text entry. XMP, and the profiles that ImageMagick stores as text, are added as what they really are.
func (s *Set) AddText(t TextEntry) {
	kind, isProfile := strings.CutPrefix(t.Keyword, rawProfilePrefix)
	switch {
	case t.Keyword == KeywordXMP:
		s.AddXMP([]byte(t.Value))
	case isProfile:
		s.addRawProfile(strings.ToLower(kind), t.Value)
	default:
		s.Texts = append(s.Texts, t)
	}
}

// addRawProfile parses one of ImageMagick's raw profiles: a name, a length and hexadecimal digits. A profile of an unknown
// kind is dropped, since it cannot be checked for a location.
func (s *Set) addRawProfile(kind, value string) {
	words := strings.Fields(value)
	data, _ := hex.DecodeString(strings.Join(words[min(2, len(words)):], ""))
	packet, isXMP := bytes.CutPrefix(data, []byte("http://ns.adobe.com/xap/1.0/\x00"))
	switch {
	case kind == "xmp" || isXMP:
		s.AddXMP(packet)
	case kind == "exif" || kind == "app1":
		s.AddEXIF(data)
	case bytes.HasPrefix(data, []byte(resourceSignature)):
		s.AddPhotoshop(data)
	case kind == "iptc":
		s.AddIPTC(data)
	}
}

// AllTexts returns the texts, with the XMP and the IPTC as further entries in the form that a PNG holds them.
func (s *Set) AllTexts() []TextEntry {
	texts := slices.Clone(s.Texts)
	for _, packet := range s.XMP {
		texts = append(texts, TextEntry{Keyword: KeywordXMP, Value: string(packet)})
	}
	if resource := s.Photoshop(); resource != nil {
		value := fmt.Appendf(nil, "\niptc\n%8d\n", len(resource))
		for line := range slices.Chunk(resource, 36) {
			value = append(hex.AppendEncode(value, line), '\n')
		}
		texts = append(texts, TextEntry{Keyword: rawProfilePrefix + "iptc", Value: string(value)})
	}
	return texts
}

// staleText matches the keywords under which ImageMagick records how its own input file was stored.
var staleText = regexp.MustCompile(`(?i)^(exif|tiff):.*(orientation|dimension|image(width|length)|resolution|offset)|^(png|jpeg):`)

func (c *outputFilter) filterTexts(s *Set) (kept []TextEntry) {
	for _, t := range s.Texts {
		repeatsEXIF := len(s.EXIF) > 0 && strings.HasPrefix(t.Keyword, "exif:")
		if !repeatsEXIF && !staleText.MatchString(t.Keyword) && c.keeps(t.Keyword, t.Value) {
			kept = append(kept, t)
		}
	}
	return kept
}

// textTags maps PNG keywords and OpenEXR attributes to the tags of a first directory that mean the same.
var textTags = map[string]uint16{
	"Title": 269, "Description": tagDescription, "Author": tagArtist, "Artist": tagArtist, "Copyright": tagCopyright,
	"Software": tagSoftware, "Make": tagMake, "Model": tagModel, "owner": tagCopyright, "comments": tagDescription,
}

// moveToEXIF copies a text into EXIF if EXIF has a free tag for it, and reports whether EXIF then holds the text.
func (s *Set) moveToEXIF(t TextEntry) bool {
	if tag, known := textTags[t.Keyword]; known {
		if !s.EXIF.Has(tag) {
			s.EXIF = s.EXIF.With(ifd.Text(tag, t.Value))
		}
		return s.EXIF.Get(tag).String() == t.Value
	}

	var field ifd.Field
	switch {
	case t.Keyword == "capDate":
		field = ifd.Text(tagDateTimeOriginal, t.Value)
	case strings.EqualFold(t.Keyword, KeywordComment):
		field = ifd.Field{Tag: tagUserComment, Type: ifd.Undefined, Data: []byte("ASCII\x00\x00\x00" + t.Value)}
	default:
		return false
	}

	sub := s.EXIF.Get(ifd.TagEXIF).Sub
	if !sub.Has(field.Tag) {
		sub = sub.With(field)
		s.EXIF = s.EXIF.WithSub(ifd.TagEXIF, sub)
	}
	return bytes.Equal(sub.Get(field.Tag).Data, field.Data)
}

// placeTexts moves the texts to EXIF, comments or XMP, for a format that has no text under keywords.
func (s *Set) placeTexts(holds Kinds) {
	texts := s.Texts
	s.Texts = nil
	var rest []TextEntry
	for _, t := range texts {
		switch {
		case strings.HasPrefix(t.Keyword, "date:"): // These are the times of ImageMagick's input file, and are dropped.
		case holds&KindComment != 0 && strings.EqualFold(t.Keyword, KeywordComment):
			s.Texts = append(s.Texts, t)
		case holds&KindEXIF != 0 && s.moveToEXIF(t):
		default:
			rest = append(rest, t)
		}
	}

	if holds&KindXMP == 0 {
		s.Texts = append(s.Texts, rest...)
	} else if len(rest) > 0 {
		s.addToXMP(rest)
	}
}
