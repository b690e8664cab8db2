// Package video reads and writes video files through ffmpeg, frame for frame. It converts between YUV and RGB with
// package yuv, and never changes primaries or transfer curves.
//
// Probe describes a file as a Clip, and Clip.Open starts a Reader of its frames. Create takes an OutputSpec and starts a
// Writer. If the frames come from a clip, the Writer also carries over that clip's timing, audio, subtitles and tags.
//
//	file --ffprobe--> Clip --ffmpeg--> raw planes --Reader--> RGBA
//	OutputSpec --> encodeJob (ffmpeg's command line)
//	RGBA --Writer--> raw planes in Matroska --ffmpeg--> file
//
// The files are named by the stage that they belong to:
//
//	probe*.go   fill in a Clip (clip.go) from ffprobe's report, index its frames, and detect truncated files.
//	reader*.go  decode frames, in a format in which ffmpeg changes no sample.
//	encode*.go  turn an OutputSpec (outputspec.go) into an encodeJob, with a file for each part of the output.
//	writer*.go  send frames to ffmpeg, or write Y4M directly, and check the result.
//	ffmpeg*.go  run ffmpeg and ffprobe, and find out what the installed build can do.
//
// codec.go and container.go hold the tables of what can be written. Each other file covers one property of a video:
// colour.go, codepoints.go and hdr.go for colour; aspect.go, rotation.go and fieldorder.go for geometry; timeline.go,
// ratio.go and gif.go for time; and tagset.go, timecode.go, xmp.go and cues.go for metadata and subtitles.
package video
