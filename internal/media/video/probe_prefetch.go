package video

import (
	"context"
	"slices"
	"sync"
)

const packetFields = "packet=stream_index,pts,duration,flags"

// packetPrefetch lists the packets of a clip's first video stream in the background, while another ffprobe describes
// the clip. It is a guess that these packets will be needed.
type packetPrefetch struct {
	running sync.WaitGroup
	cancel  context.CancelFunc
	packets []indexEntry // nil if anything went wrong
}

// prefetchPackets starts the listing if the file's extension is that of MP4, QuickTime, Matroska or WebM.
func prefetchPackets(ctx context.Context, c *Clip) *packetPrefetch {
	l := new(packetPrefetch)
	ctx, l.cancel = context.WithCancel(ctx)
	kind, _ := containerOf(c.Path)
	if !slices.Contains([]string{"mp4", "mov", "matroska", "webm"}, kind.muxer) {
		return l
	}

	l.running.Go(func() {
		f, err := c.openFile()
		if err != nil {
			return
		}
		defer f.Close()
		keep := func(e indexEntry) { l.packets = append(l.packets, e) }
		if err := listEntries(ctx, f, "V:0", keep, "-show_entries", packetFields); err != nil {
			l.packets = nil
		}
	})
	return l
}

// packetsOf waits for the listing, and returns its packets if they belong to the given stream. Otherwise it returns nil.
func (l *packetPrefetch) packetsOf(stream int) []indexEntry {
	l.running.Wait()
	if len(l.packets) == 0 || l.packets[0].stream != stream {
		return nil
	}
	return l.packets
}

func (l *packetPrefetch) stop() {
	l.cancel()
	l.running.Wait()
}
