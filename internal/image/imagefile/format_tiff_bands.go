package imagefile

// #include "format_tiff_shim.h"
import "C"

import (
	"encoding/xml"
	"slices"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/metadata/ifd"
	"example.com/kernelscope/internal/image/pixel"
)

// gdalMetadata is the XML in which GDAL keeps the names of a TIFF's bands. Most programs for multi-band pictures follow it.
type gdalMetadata struct {
	XMLName xml.Name   `xml:"GDALMetadata"`
	Items   []gdalItem `xml:"Item"`
}

type gdalItem struct {
	Name   string `xml:"name,attr"`
	Sample int    `xml:"sample,attr"`
	Role   string `xml:"role,attr"`
	Value  string `xml:",chardata"`
}

const gdalBandName = "description"

// bandNames returns the name of each of a pixel's samples. A name may be empty.
func bandNames(tags ifd.Directory, samples int) []string {
	const longestName = 200 // OpenEXR, to which the names may be written, holds 255 bytes.
	names := make([]string, samples)
	var document gdalMetadata
	if !tags.Has(metadata.TagGDAL) || xml.Unmarshal([]byte(tags.Get(metadata.TagGDAL).String()), &document) != nil {
		return names
	}
	for _, item := range document.Items {
		if item.Role == gdalBandName && item.Sample >= 0 && item.Sample < samples && len(item.Value) <= longestName {
			names[item.Sample] = item.Value
		}
	}
	return names
}

func bandNamesField(channels []Channel) ifd.Field {
	var document gdalMetadata
	for i, c := range channels {
		document.Items = append(document.Items, gdalItem{Name: "DESCRIPTION", Sample: i, Role: gdalBandName, Value: c.Name})
	}
	text, _ := xml.Marshal(document) // These types cannot fail.
	return ifd.Text(metadata.TagGDAL, string(text))
}

// convertsColours reports whether the picture's colours are computed from the samples, as for CMYK, a palette and YCbCr.
func (p *tiffPageReader) convertsColours() bool {
	return p.colours == 4 || p.palette[0] != nil || p.f.photometric == C.PHOTOMETRIC_YCBCR
}

// colourBands returns how many channels the colours take after any conversion.
func (p *tiffPageReader) colourBands() int {
	if p.convertsColours() {
		return 3
	}
	return p.colours
}

// bandOf returns the index of the channel for a sample that comes after the colours.
func (p *tiffPageReader) bandOf(sample int) int { return sample - p.colours + p.colourBands() }

// fileChannels lists the channels of the upright page. They have no samples yet.
func (p *tiffPageReader) fileChannels() *fileChannels {
	size := uprightOrder(p.size, int(p.f.orientation)).size
	names := bandNames(p.tags, int(p.f.samples))
	if p.convertsColours() {
		names = slices.Concat(make([]string, 3), names[p.colours:])
	}
	channels := make([]Channel, len(names))
	for i, name := range names {
		channels[i] = Channel{Name: name, Samples: p.samples, Window: bounds(size)}
	}

	alpha := absent
	if p.alpha != absent {
		alpha = p.bandOf(p.alpha)
	}
	c := bandChannels(size, channels, p.colourBands(), alpha)
	c.premultiplied = p.premultiplied && p.colours != 4 // CMYK is unpremultiplied before it is converted.
	return c
}

// readChannels reads the samples of all the channels. The SourceInfo that it returns records how any CMYK was converted.
func (p *tiffPageReader) readChannels(r Reader, c *fileChannels) (sourceInfo pixel.SourceInfo, err error) {
	stored := make([]Channel, len(c.parts[0].channels))
	if p.f.photometric != C.PHOTOMETRIC_YCBCR || int(p.f.samples) > p.colours {
		all, err := p.readAllSamples()
		if err != nil {
			return sourceInfo, err
		}
		copy(stored, all)
		copy(stored[p.colourBands():], all[p.colours:])
	}

	if p.convertsColours() {
		m, err := p.readPicture(r)
		if err != nil {
			return sourceInfo, err
		}
		sourceInfo = m.SourceInfo
		views := pictureChannels(m)
		for slot, i := range c.primary.rgba {
			if i != absent {
				stored[i] = views[slot]
			}
		}
	}

	for i, channel := range stored {
		channel.Name = c.parts[0].channels[i].Name
		c.parts[0].channels[i] = uprightChannel(channel, int(p.f.orientation))
	}
	return sourceInfo, nil
}
