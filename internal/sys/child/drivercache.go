package child

import "bytes"

// NoteDriverCache tells the parent, if there is one, where this process's driver keeps a cache that can crash the
// driver when it is damaged. An empty folder means that there is no such cache.
func NoteDriverCache(folder string) {
	if ownStatus == nil || len(folder) >= len(ownStatus.driverCache) {
		return
	}
	clear(ownStatus.driverCache[:])
	copy(ownStatus.driverCache[:], folder)
}

// cacheAdvice returns the advice that follows the report of a driver's crash.
func (p *StatusPage) cacheAdvice() string {
	folder, _, _ := bytes.Cut(p.driverCache[:], []byte{0})
	if len(folder) == 0 {
		return "; update the driver, or try another --device"
	}
	return "; if it does so with kernels that have run before, delete its cache, " + string(folder)
}
