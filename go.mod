module example.com/kernelscope

go 1.26.8

require (
	github.com/bep/imagemeta v1.1.1
	github.com/klauspost/compress v1.21.0
	github.com/x448/float16 v0.8.4
	golang.org/x/text v0.45.0
)
