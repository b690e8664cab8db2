package imagefile

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// exiftoolTags returns every tag that exiftool finds in a file, a line each, as Group:Name=value.
func exiftoolTags(t *testing.T, path string) string {
	t.Helper()
	return run(t, "", "exiftool -a -u -G1 -n -args -all -warning --System:all "+path)
}

// taggedJPEG makes a 24x16 picture with metadata of every kind, whose orientation is a quarter turn.
// Every text that gives a location contains "Secret".
func taggedJPEG(t *testing.T) (path string) {
	t.Helper()
	dir := t.TempDir()
	testkit.Must(t, Write(dir+"/a.jpg", pixel.Pattern(pixel.Size{W: 24, H: 16}, pixel.RGBA8, 0)))
	testkit.Must(t, Write(dir+"/thumb.jpg", pixel.Pattern(pixel.Size{W: 8, H: 8}, pixel.RGBA8, 0)))
	run(t, dir, `exiftool -n -EXIF:Artist=Ann -EXIF:DateTimeOriginal=2020:01:02 -EXIF:ISO=200 -EXIF:Orientation=6
		-EXIF:XResolution=300 -EXIF:YResolution=150 -EXIF:ResolutionUnit=2 -ExifImageWidth=24 -ExifImageHeight=16
		-EXIF:GPSLatitude=51.5 -EXIF:GPSAreaInformation=SecretArea -IPTC:Keywords=kitten -IPTC:City=SecretCity
		-XMP-dc:Title=Tïtle&<> -XMP-tiff:Orientation=6 -XMP-photoshop:State=SecretState -XMP-iptcExt:LocationCreatedCity=SecretPlace -XMP-exif:GPSLongitude=7.25
		-Comment=Remark -ThumbnailImage<=thumb.jpg -PhotoshopThumbnail<=thumb.jpg -XMP-xmp:ThumbnailImage<=thumb.jpg -XMP-GImage:ImageData<=thumb.jpg
		-XMP-GDepth:DepthImage<=thumb.jpg a.jpg`)
	return dir + "/a.jpg"
}

func TestMetadataIsCarriedBetweenAllFormats(t *testing.T) {
	testkit.Slow(t, "it runs exiftool many times")
	t.Parallel()
	dir := t.TempDir()
	original := taggedJPEG(t)
	for _, extension := range []string{".jpg", ".png", ".tif", ".webp", ".exr"} {
		between := dir + "/between" + extension
		back := dir + "/back.jpg"
		notes := convert(t, original, between)
		wantText(t, notes, "location", "--metadata all")
		wantNoText(t, notes, "\n")
		wantText(t, convert(t, between, back))

		for _, path := range []string{between, back} {
			wantNoText(t, string(readBytes(t, path)), "Secret", "GPS", "/9j/")
			if strings.HasSuffix(path, ".exr") {
				wantText(t, run(t, dir, "oiiotool --info -v "+path), "2020:01:02", "PixelAspectRatio: 2", "XResolution: 150", "Remark")
				continue
			}
			found := exiftoolTags(t, path)
			wantText(t, found, "Artist=Ann", "ISO=200", "DateTimeOriginal=2020:01:02", "Keywords=kitten", "Title=Tïtle&<>", "Remark",
				"XMP-tiff:Orientation=1", "ExifImageWidth=16", "ExifImageHeight=24", "IFD0:XResolution=150", "IFD0:YResolution=300")
			wantNoText(t, found, "Thumbnail", "GPS", "Secret", "Depth=(", "GImage", "Orientation=6", "Warning")
		}

		wantText(t, conversion{Writer: Writer{Metadata: metadata.All}}.convert(t, original, between))
		conversion{Writer: Writer{Metadata: metadata.All}}.convert(t, between, back)
		found := exiftoolTags(t, back)
		wantText(t, found, "GPSLatitude=51.5", "SecretArea", "SecretCity", "SecretState", "SecretPlace", "GPSLongitude=7.25")
		wantNoText(t, found, "Thumbnail", "GDepth", "GImage")

		wantText(t, conversion{Writer: Writer{Metadata: metadata.None}}.convert(t, original, between))
		wantNoText(t, string(readBytes(t, between)), "Ann", "kitten", "xmp", "Remark", "Secret", "pHYs", "xDensity")
	}
	wantText(t, convert(t, original, dir+"/a.ppm"), "PPM has no place", "EXIF, XMP, IPTC, text, pixel aspect")
}

func TestTheColourDescriptionIsKeptWithoutMetadata(t *testing.T) {
	path := t.TempDir() + "/a.jpg"
	conversion{Writer: Writer{Metadata: metadata.None}}.convert(t, sharedCase(t, "metadata.jpg"), path)
	found := exiftoolTags(t, path)
	wantText(t, found, "A98 ICC Profile")
	wantNoText(t, found, "Example Studio", "IFD0", "XMP", "IPTC", "Resolution=300")
}

func TestLongXMPIsExtended(t *testing.T) {
	dir := t.TempDir()
	long := strings.Repeat("0123456789", 15000)
	testkit.Write(t, dir, "long.txt", long)
	testkit.Must(t, Write(dir+"/a.jpg", pixel.Pattern(pixel.Size{W: 8, H: 8}, pixel.RGBA8, 0)))
	run(t, dir, "exiftool -XMP:Description<=long.txt -XMP:Title=Short -XMP:City=Secret"+strings.Repeat("t", 70000)+" a.jpg")
	for _, name := range []string{"b.jpg", "b.png"} {
		convert(t, dir+"/a.jpg", dir+"/"+name)
		if got := run(t, dir, "exiftool -s3 -Title -Description -City -Warning "+name); got != "Short\n"+long+"\n" {
			t.Errorf("%s has %d bytes: %.100q", name, len(got), got)
		}
	}
}

func TestPNGText(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "convert "+taggedJPEG(t)+" -set Author Zoë -set Mood calm -set Location SecretText -density 300 -units PixelsPerInch a.png")
	wantText(t, convert(t, dir+"/a.png", dir+"/b.png"), "location")
	found := exiftoolTags(t, dir+"/b.png")
	wantText(t, found, "PNG:Author=Zoë", "PNG:Mood=calm", "Keywords=kitten", "Artist=Ann", "PixelsPerUnitX=11811")
	wantNoText(t, found, "Secret", "GPS", "humbnail")

	convert(t, dir+"/b.png", dir+"/c.jpg")
	wantText(t, exiftoolTags(t, dir+"/c.jpg"), "XMP-text:Mood=calm", "JFIF:XResolution=300", "JFIF:ResolutionUnit=1")
	wantText(t, convert(t, dir+"/b.png", dir+"/c.tif"))
	wantText(t, exiftoolTags(t, dir+"/c.tif"), "XMP-text:Mood=calm", "XMP-text:Author=Zoë", "Title=Tïtle")
}

func TestEXRAttributes(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, `oiiotool --create 8x8 3 --attrib owner Ann --attrib:type=float latitude 51.5 --attrib:type=int frame 7 --attrib opacity high
		--attrib:type=matrix worldToCamera 1,0,0,0,0,2,0,0,0,0,3,0,0,0,0,1 --attrib:type=timecode smpte:TimeCode 01:02:03:04 --eraseattrib Software -o a.exr`)
	run(t, dir, "exrmakepreview a.exr preview.exr")
	wantText(t, convert(t, dir+"/preview.exr", dir+"/b.exr"), "location")
	found := run(t, dir, "exrheader b.exr")
	wantText(t, found, `owner (type string): "Ann"`, "frame (type int): 7", "worldToCamera (type m44f)", "01:02:03:04", "opacity")
	wantNoText(t, found, "latitude (", "preview (")

	conversion{Writer: Writer{Metadata: metadata.All}}.convert(t, dir+"/preview.exr", dir+"/b.exr")
	wantText(t, run(t, dir, "exrheader b.exr"), "latitude (type float): 51.5")
	conversion{Writer: Writer{Metadata: metadata.All}}.convert(t, dir+"/preview.exr", dir+"/b.jpg")
	wantText(t, exiftoolTags(t, dir+"/b.jpg"), "Latitude=51.5")
	wantText(t, convert(t, dir+"/b.jpg", dir+"/c.jpg"), "location")
	wantNoText(t, exiftoolTags(t, dir+"/c.jpg"), "Latitude=")

	wantText(t, convert(t, dir+"/preview.exr", dir+"/b.png"), "PNG has no place", "timeCode")
	wantText(t, exiftoolTags(t, dir+"/b.png"), "Copyright=Ann", "Frame=7")
}

func TestGeoTIFFIsLocation(t *testing.T) {
	dir := t.TempDir()
	python(t, dir, `tifffile.imwrite('a.tif', np.zeros((8, 8), 'u1'), extratags=[(33922, 'd', 6, (0, 0, 0, 4321.5, 8765.5, 0)), (42113, 's', 0, '-9999')])`)
	all := Writer{Metadata: metadata.All}
	for i, c := range []struct {
		conversion
		kept  bool
		words []string
	}{
		{conversion{}, false, []string{"--metadata all"}},
		{conversion{Writer: all}, true, nil},
		{conversion{Writer: all, size: pixel.Size{W: 4, H: 4}}, false, []string{"GeoTIFF", "another size"}},
	} {
		out := fmt.Sprint(dir, "/", i, ".tif")
		wantText(t, c.convert(t, dir+"/a.tif", out), c.words...)
		if found := exiftoolTags(t, out); strings.Contains(found, "4321.5") != c.kept || !strings.Contains(found, "-9999") {
			t.Errorf("case %d has:\n%s", i, found)
		}
	}
}
