package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/metadata"
)

// exrHeader holds the attributes of one part.
type exrHeader []metadata.Attribute

// exrStructure names the attributes that say how the pixels are stored or what their colours are. They are not metadata.
var exrStructure = []string{
	"channels", "chromaticities", "chunkCount", "compression", "dataWindow", "deepImageState", "displayWindow", "dwaCompressionLevel",
	"lineOrder", "maxSamplesPerPixel", "name", "tiles", "type", "version",
}

func isEXRStructure(a metadata.Attribute) bool { return slices.Contains(exrStructure, a.Name) }

// readEXRHeaders parses the header of each part. It must run before the library sees the file, because the library
// allocates whatever size an attribute claims to have.
func readEXRHeaders(data []byte) (headers []exrHeader, err error) {
	const deep, multipart = 0x08, 0x10 // flags in the second byte of the version field
	if len(data) < 8 {
		return nil, fmt.Errorf("%w in the header", errTruncated)
	}
	if data[5]&(deep|multipart) == deep {
		return nil, errDeep
	}

	var header exrHeader
	for rest := data[8:]; ; {
		name, after, whole := bytes.Cut(rest, []byte{0})
		if whole && len(name) == 0 { // An empty name ends a header.
			headers = append(headers, header)
			if data[5]&multipart == 0 || bytes.HasPrefix(after, []byte{0}) {
				return headers, nil
			}
			header = nil
			rest = after
			continue
		}

		kind, after, _ := bytes.Cut(after, []byte{0})
		if len(after) < 4 || len(after)-4 < readLittleEndian(after) {
			return nil, fmt.Errorf("%w in the header's attribute at byte %d", errTruncated, len(data)-len(rest))
		}
		end := 4 + readLittleEndian(after)
		header = append(header, metadata.Attribute{Name: string(name), Type: string(kind), Value: after[4:end]})
		rest = after[end:]
	}
}

var errDeep = errors.New("deep pixels are not supported; flatten the picture")

// get returns the attribute with the given name, or the zero Attribute.
func (h exrHeader) get(name string) metadata.Attribute {
	for _, a := range h {
		if a.Name == name {
			return a
		}
	}
	return metadata.Attribute{}
}

func (h exrHeader) metadata() (set metadata.Set) {
	set.AddAttributes(slices.DeleteFunc(slices.Clone(h), isEXRStructure))
	return set
}

// partNames returns a name for each part. With several parts the names are unique and not empty, as a new file requires.
func partNames(headers []exrHeader) (names []string) {
	taken := map[string]bool{"": len(headers) > 1}
	for number, header := range headers {
		name := strings.ReplaceAll(string(header.get("name").Value), "\x00", "")
		for taken[name] {
			name = fmt.Sprint(name, "part", number+1)
		}
		taken[name] = true
		names = append(names, name)
	}
	return names
}
