package imagefile

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/kernelscope/internal/image/metadata"
)

const pngMetre = 1 // the value of the unit in pHYs that means metres

// readPNGMetadata returns a file's metadata, and reports whether all of its text could be read.
func readPNGMetadata(chunks pngChunks) (set metadata.Set, whole bool) {
	if exif := chunks.body("eXIf"); exif != nil {
		set.AddEXIF(exif)
	}

	whole = true
	budget := 64 << 20 // the most bytes that all compressed text together may inflate to
	for _, chunk := range chunks.only("tEXt", "zTXt", "iTXt") {
		text, ok := readPNGText(chunk, &budget)
		if ok {
			set.AddText(text)
		}
		whole = whole && ok
	}

	if body := chunks.body("pHYs"); len(body) == 9 {
		x := float64(bigEndianWord(body, 0))
		y := float64(bigEndianWord(body, 1))
		if body[8] == pngMetre {
			set.AddResolution(metadata.FromPerMetre(x, y))
		} else {
			set.AddResolution(metadata.NewResolution(x, y, metadata.NoUnit))
		}
	}
	return set, whole
}

// readPNGText parses a tEXt, zTXt or iTXt chunk. It subtracts the bytes that it inflates from budget.
func readPNGText(chunk pngChunk, budget *int) (text metadata.TextEntry, ok bool) {
	keyword, value, found := bytes.Cut(chunk.body, []byte{0})
	text.Keyword = fromLatin1(keyword)
	compressed := false
	switch {
	case !found, chunk.kind != "tEXt" && len(value) < 2:
		return text, false
	case chunk.kind == "zTXt":
		compressed = true
		value = value[1:]
	case chunk.kind == "iTXt":
		fields := bytes.SplitN(value[2:], []byte{0}, 3)
		if len(fields) < 3 {
			return text, false
		}
		compressed = value[0] != 0
		text.Language = string(fields[0])
		text.Translated = string(fields[1])
		value = fields[2]
	}

	if compressed {
		var err error
		value, err = inflate(value, *budget)
		*budget = max(*budget-len(value), 0)
		if err != nil {
			return text, false
		}
	}
	text.Value = fromLatin1(value)
	return text, true
}

func pngMetadataChunks(set *metadata.Set) (chunks []pngChunk) {
	if x, y := set.Resolution.PerMetre(); min(x, y) >= 1 && max(x, y) <= math.MaxInt32 {
		chunks = append(chunks, pngChunk{"pHYs", append(bigEndianWords(int(x), int(y)), pngMetre)})
	} else if set.Resolution.Aspect() != 1 {
		x, y := set.Resolution.Ratio(math.MaxUint16)
		chunks = append(chunks, pngChunk{"pHYs", append(bigEndianWords(int(x), int(y)), 0)})
	}
	if exif := set.EXIFBlock(0); exif != nil {
		chunks = append(chunks, pngChunk{"eXIf", exif})
	}
	for _, text := range set.AllTexts() {
		chunks = append(chunks, pngTextChunk(text))
	}
	return chunks
}

// pngTextChunk returns a tEXt chunk for plain ASCII text, and an iTXt chunk for anything else. It replaces the characters
// that a keyword may not have.
func pngTextChunk(text metadata.TextEntry) pngChunk {
	const longestKeyword = 79
	var keyword []byte
	for _, r := range text.Keyword {
		if r < ' ' || r > '~' && r < '¡' || r > 'ÿ' {
			r = '_'
		}
		keyword = append(keyword, byte(r))
	}
	if len(keyword) == 0 {
		keyword = []byte(metadata.KeywordComment)
	}
	keyword = append(keyword[:min(len(keyword), longestKeyword)], 0)

	value := []byte(strings.ToValidUTF8(strings.ReplaceAll(text.Value, "\x00", ""), "\ufffd"))
	isASCII := len(value) == utf8.RuneCount(value)
	if isASCII && text.Language == "" && text.Translated == "" && text.Keyword != metadata.KeywordXMP {
		return pngChunk{"tEXt", append(keyword, value...)}
	}
	const uncompressed = "\x00\x00"
	return pngChunk{"iTXt", slices.Concat(keyword, []byte(uncompressed+text.Language+"\x00"+text.Translated+"\x00"), value)}
}
