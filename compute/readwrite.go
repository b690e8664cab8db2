package compute

import (
	"regexp"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/kernels"
)

var readWriteImage = regexp.MustCompile(`\b(?:__)?read_write(\s+)(?:const[ \t]+)?image2d_t\b|\bimage2d_t(\s+)(?:__)?read_write\b`)

// withoutReadWrite turns read_write images into buffers that the image functions accept. This is done on every device,
// because some devices lack such images, and the rest need a newer version of OpenCL C than the kernel may be written in.
func withoutReadWrite(src *source.Source) *source.Source {
	if !readWriteImage.MatchString(src.Text) {
		return src
	}
	rewritten := readWriteImage.ReplaceAllString(src.Text, "global "+signature.BufferedImage+" *${1}${2}")
	return src.Edited(kernels.ImageCalls + kernels.ReadWrite + rewritten)
}
