package video

import (
	"encoding/binary"
	"os"
	"regexp"
	"slices"

	"example.com/kernelscope/internal/image/metadata"
)

// xmpTag is the tag under which ffprobe reports the XMP packet of an MP4 or QuickTime file.
const xmpTag = "xmp"

// xmpUUID marks the box that holds XMP.
const xmpUUID = "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac"

var (
	xmpLocation  = regexp.MustCompile(`(?i)[<\s][\w.-]+:\w*(gps|location|city|state|country|latitude|longt?itude)`)
	xmpThumbnail = regexp.MustCompile(`(?s)<\w+:Thumbnails\b.*</\w+:Thumbnails>`)
)

// addXMP keeps the source's XMP packet for appendXMP, as far as the metadata policy allows, and without thumbnails.
func (j *encodeJob) addXMP() {
	packet := j.Source.tags[xmpTag]
	switch {
	case packet == "" || j.Metadata == metadata.None:
	case xmpLocation.MatchString(packet) && !j.mayCarryLocation():
	case !j.container.editLists:
		j.warn("the XMP is left out, as only .mp4 and .mov hold it")
	default:
		j.xmp = xmpThumbnail.ReplaceAllString(packet, "")
	}
}

// appendXMP adds an XMP packet to a finished MP4 or QuickTime file, since ffmpeg cannot write XMP.
func appendXMP(f *os.File, packet string) error {
	if packet == "" {
		return nil
	}
	info, err := f.Stat()
	if err != nil {
		return err
	}
	body := "uuid" + xmpUUID + packet
	size := binary.BigEndian.AppendUint32(nil, uint32(4+len(body)))
	_, err = f.WriteAt(slices.Concat(size, []byte(body)), info.Size())
	return err
}
