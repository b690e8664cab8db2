package metadata

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/metadata/ifd"
)

// EXIFPrefix precedes an EXIF block in a JPEG, and in some other files by mistake.
const EXIFPrefix = "Exif\x00\x00"

const (
	tagDescription      = 270
	tagMake             = 271
	tagModel            = 272
	tagOrientation      = 274
	tagXResolution      = 282
	tagYResolution      = 283
	tagResolutionUnit   = 296
	tagSoftware         = 305
	tagArtist           = 315
	tagYCbCrPositioning = 531
	tagXMP              = 700
	tagCopyright        = 33432
	tagIPTC             = 33723
	tagPhotoshop        = 34377
	tagDateTimeOriginal = 36867
	tagUserComment      = 37510
	tagColorSpace       = 40961
	tagPixelXDimension  = 40962
	tagPixelYDimension  = 40963
	tagGamma            = 42240
	tagDNGPrivate       = 50740

	// TagGDAL holds GDAL's XML, which names a TIFF's bands among other things.
	TagGDAL = 42112
)

// geoTIFFTags are the tags that place the pixels on the earth: the scale, tie points, matrix, keys and their values, and a
// camera model.
var geoTIFFTags = []uint16{33550, 33920, 33922, 34264, 34735, 34736, 34737, 50844}

// descriptiveTags are the tags of a first directory that are kept. Private tags that hold text are kept too.
var descriptiveTags = slices.Concat(geoTIFFTags, []uint16{
	tagDescription, tagMake, tagModel, tagSoftware, tagArtist,
	269, 285, 306, 316, 337, // the document's and the page's name, the date, the computer and the printer
	tagOrientation, tagXResolution, tagYResolution, tagResolutionUnit, tagYCbCrPositioning, tagXMP, tagIPTC, tagPhotoshop, ifd.TagEXIF, ifd.TagGPS,
	286, 287, // the position on the page
	18246, 18249, 40091, 40092, 40093, 40094, 40095, // Windows' rating, title, comment, author, keywords and subject
	33434, 33437, 34855, 37386, // the exposure time, aperture, speed and focal length, where TIFF/EP puts them
	50341, // Print Image Matching
})

// IsDescriptive reports whether a tag in the first directory of a TIFF or an EXIF block is metadata. The other tags
// describe how the pixels are stored, or are private and may hold offsets or copies of the picture.
func IsDescriptive(tag uint16, kind ifd.Type) bool {
	const firstFreeTag, tagICCProfile = 33000, 34675 // A reader may refuse a file that has text in a tag below firstFreeTag.
	return slices.Contains(descriptiveTags, tag) || kind == ifd.ASCII && tag >= firstFreeTag && tag != tagICCProfile
}

// AddEXIF adds an EXIF block. Its second directory holds the thumbnail, and is never read.
func (s *Set) AddEXIF(block []byte) {
	block = bytes.TrimPrefix(block, []byte(EXIFPrefix))
	reader, err := ifd.NewReader(bytes.NewReader(block), int64(len(block)))
	if err != nil {
		s.damaged |= KindEXIF
		return
	}
	directory, _, err := reader.Read(reader.First, IsDescriptive)
	if err != nil {
		s.damaged |= KindEXIF
		return
	}
	s.AddDirectory(directory, reader.Layout)
}

// AddDirectory adds the descriptive fields of a first directory.
func (s *Set) AddDirectory(d ifd.Directory, layout ifd.Layout) {
	unit := Inch
	if d.Has(tagResolutionUnit) {
		unit = Unit(int(d.Get(tagResolutionUnit).Number(0)) - 1)
	}
	s.AddResolution(NewResolution(d.Get(tagXResolution).Number(0), d.Get(tagYResolution).Number(0), unit))
	if s.Orientation == 0 {
		s.Orientation = int(min(d.Get(tagOrientation).Number(0), 9))
	}

	s.AddXMP(d.Get(tagXMP).Data)
	s.AddPhotoshop(d.Get(tagPhotoshop).Data)
	if f := d.Get(tagIPTC); f.Type == ifd.Long && layout.BigEndian { // Photoshop declares the bytes as longs, so the reader has swapped them.
		s.AddIPTC(swapLongs(f.Data))
	} else {
		s.AddIPTC(f.Data)
	}

	rest := d.Without(tagOrientation, tagXResolution, tagYResolution, tagResolutionUnit, tagYCbCrPositioning, tagXMP, tagIPTC, tagPhotoshop)
	if len(s.EXIF) == 0 {
		s.EXIF = slices.DeleteFunc(rest, func(f ifd.Field) bool { return !IsDescriptive(f.Tag, f.Type) })
		s.bigEndian = layout.BigEndian
	}
}

func swapLongs(data []byte) []byte {
	data = bytes.Clone(data)
	for long := range slices.Chunk(data, 4) {
		slices.Reverse(long)
	}
	return data
}

// AddResolution sets the resolution. If a file states it twice the later statement wins, unless only the earlier
// statement has pixels that are not square.
func (s *Set) AddResolution(r Resolution) {
	if r != (Resolution{}) && (r.Aspect() != 1 || s.Resolution.Aspect() == 1) {
		s.Resolution = r
	}
}

// AdobeRGB reports whether a camera marked the picture as Adobe RGB. The DCF standard does that in EXIF, without a profile.
func (s *Set) AdobeRGB() bool {
	const sRGB, tagInteropIndex = 1, 1
	exif := s.EXIF.Get(ifd.TagEXIF).Sub
	return exif.Get(tagColorSpace).Number(0) != sRGB && exif.Get(ifd.TagInterop).Sub.Get(tagInteropIndex).String() == "R03"
}

// Directory returns the fields of a first directory. embedded says whether the XMP and the IPTC go into it too. The
// resolution goes into any directory that has other fields, and into an empty directory only if embedded says so.
func (s *Set) Directory(embedded Kinds) ifd.Directory {
	d := s.EXIF
	if embedded&KindXMP != 0 && len(s.XMP) > 0 {
		d = d.With(ifd.Field{Tag: tagXMP, Type: ifd.Byte, Data: s.XMP[0]})
	}
	if embedded&KindIPTC != 0 && len(s.IPTC) > 0 {
		d = d.With(ifd.Field{Tag: tagIPTC, Type: ifd.Undefined, Data: s.IPTC})
	}
	if r := s.Resolution; r != (Resolution{}) && (len(d) > 0 || embedded&KindResolution != 0) {
		d = d.With(ifd.Fraction(tagXResolution, r.X), ifd.Fraction(tagYResolution, r.Y), ifd.Shorts(tagResolutionUnit, int(r.Unit)+1))
	}
	if len(d) > 0 && s.Orientation != 0 {
		d = d.With(ifd.Shorts(tagOrientation, s.Orientation))
	}
	return d
}

// EXIFBlock encodes the result of Directory as an EXIF block without EXIFPrefix. It returns nil if there are no fields.
func (s *Set) EXIFBlock(embedded Kinds) []byte {
	d := s.Directory(embedded)
	if len(d) == 0 {
		return nil
	}
	return ifd.Layout{BigEndian: s.bigEndian}.Block(d)
}

// DropMakerNote removes the maker note, which is the largest part of most EXIF blocks.
func (s *Set) DropMakerNote() {
	s.EXIF = s.EXIF.WithSub(ifd.TagEXIF, s.EXIF.Get(ifd.TagEXIF).Sub.Without(ifd.TagMakerNote))
}

// layoutDescription matches the descriptions in which tifffile, ImageJ and OME record the shape of a whole file.
var layoutDescription = regexp.MustCompile(`^(\{"shape"|shape=|ImageJ=|(?s:<\?xml.*<OME\b))`)

// filterEXIF returns the fields of a first directory that the output gets.
func (c *outputFilter) filterEXIF(d ifd.Directory) ifd.Directory {
	const tagGPSVersion = 0
	if c.Policy != All {
		c.location = c.location || len(d.Get(ifd.TagGPS).Sub.Without(tagGPSVersion)) > 0 || slices.ContainsFunc(geoTIFFTags, d.Has)
		d = d.Without(geoTIFFTags...).Without(ifd.TagGPS)
		if d.Has(TagGDAL) {
			d = d.With(ifd.Text(TagGDAL, c.filterGDALItems(d.Get(TagGDAL).String())))
		}
	}

	if c.Resized && slices.ContainsFunc(geoTIFFTags, d.Has) {
		c.notes = append(c.notes, "the GeoTIFF tags are left out, since they do not fit a picture of another size")
		d = d.Without(geoTIFFTags...)
	}
	if (c.Resized || c.Rearranged) && layoutDescription.MatchString(d.Get(tagDescription).String()) {
		d = d.Without(tagDescription)
	}
	return d.WithSub(ifd.TagEXIF, c.filterEXIFSubdirectory(d.Get(ifd.TagEXIF).Sub))
}

var gdalItem = regexp.MustCompile(`(?s)<Item name="([^"]*)"[^>]*>.*?</Item>`)

// filterGDALItems removes from GDAL's XML the items that the output must not get.
func (c *outputFilter) filterGDALItems(xml string) string {
	return gdalItem.ReplaceAllStringFunc(xml, func(item string) string {
		if !c.keeps(strings.ToLower(gdalItem.FindStringSubmatch(item)[1]), "") {
			return ""
		}
		return item
	})
}

// filterEXIFSubdirectory returns the fields of the EXIF directory that the output gets, updated to its size and colours.
func (c *outputFilter) filterEXIFSubdirectory(d ifd.Directory) ifd.Directory {
	const tagSubIFDs, tagThumbnail, tagThumbnailLength, tagPadding, tagOffsetSchema = 330, 513, 514, 59932, 59933
	d = d.Without(tagSubIFDs, tagThumbnail, tagThumbnailLength, tagPadding, tagOffsetSchema, tagDNGPrivate, tagXMP, tagIPTC, tagPhotoshop, ifd.TagEXIF)
	if c.Policy != All {
		c.location = c.location || d.Has(ifd.TagGPS)
		c.makerNote = c.makerNote || d.Has(ifd.TagMakerNote)
		d = d.Without(ifd.TagGPS, ifd.TagMakerNote)
	}
	if note := d.Get(ifd.TagMakerNote); note.Type != 0 {
		note.Data = withoutJPEGs(note.Data)
		d = d.With(note)
	}

	if d.Has(tagPixelXDimension) || d.Has(tagPixelYDimension) {
		d = d.With(ifd.Longs(tagPixelXDimension, c.Width), ifd.Longs(tagPixelYDimension, c.Height))
	}
	if c.Recolored && len(d) > 0 {
		const uncalibrated = 0xffff // This value leaves the colours to the file's own description.
		d = d.Without(ifd.TagInterop, tagGamma).With(ifd.Shorts(tagColorSpace, uncalibrated))
	}

	const tagInteropIndex, tagInteropVersion = 1, 2
	interop := slices.DeleteFunc(slices.Clone(d.Get(ifd.TagInterop).Sub), func(f ifd.Field) bool {
		return f.Tag != tagInteropIndex && f.Tag != tagInteropVersion
	})
	return d.WithSub(ifd.TagInterop, interop)
}

// withoutJPEGs returns a maker note in which everything from the start of the first preview to the end of the last is
// zeroed, so that all offsets stay valid. It does not match a JPEG's first byte, which some cameras change.
func withoutJPEGs(note []byte) []byte {
	note = bytes.Clone(note)
	for at := 1; at+2 < len(note); at++ {
		marker := note[at+2]
		isFirstMarker := marker == 0xdb || marker == 0xc4 || marker == 0xc0 || marker == 0xfe || marker&0xf0 == 0xe0
		if note[at] != 0xd8 || note[at+1] != 0xff || !isFirstMarker {
			continue
		}

		end := bytes.LastIndex(note, []byte("\xff\xd9")) + 2
		if end <= at+1 { // The preview continues beyond the note.
			end = len(note)
		}
		if bytes.Contains(note[at:end], []byte("\xff\xda")) { // A real JPEG has a start-of-scan marker.
			clear(note[at-1 : end])
		}
		at = end
	}
	return note
}
