package files

import (
	"encoding/binary"
	"hash/fnv"

	"golang.org/x/sys/unix"
)

// Stamp stands for the state of some files. It changes when any of them is written, replaced, created or deleted.
type Stamp uint64

// StampOf looks at the files without reading them. To tell later whether they have changed, call it before they are read.
// Pipes and devices never count as changed.
func StampOf(paths ...string) Stamp {
	hash := fnv.New64a()
	for _, path := range paths {
		var info unix.Stat_t
		if unix.Stat(path, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFREG {
			info = unix.Stat_t{}
		}
		// A hash takes any write.
		_ = binary.Write(hash, binary.LittleEndian, []int64{int64(info.Ino), info.Size, info.Mtim.Nano(), info.Ctim.Nano()})
	}
	return Stamp(hash.Sum64())
}
