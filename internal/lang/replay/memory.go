package replay

import (
	"math"
	"sort"
)

// memoryHistory holds everything that is known of the work-item's objects at each time. Time counts the changes.
type memoryHistory struct {
	now     int
	changes map[int][]memoryChange // by object, in the order of time
}

// memoryChange gives some bytes of an object their values, or makes them unknown if data is nil.
type memoryChange struct {
	time       int
	begin, end int64
	data       []byte
	unset      bool // It is a declaration without a value.
}

func (m *memoryHistory) add(object int, c memoryChange) {
	if m.changes == nil {
		m.changes = map[int][]memoryChange{}
	}
	c.time = m.now
	m.changes[object] = append(m.changes[object], c)
	m.now++
}

func (m *memoryHistory) set(object int, offset int64, data []byte) {
	m.add(object, memoryChange{begin: offset, end: offset + int64(len(data)), data: data})
}

func (m *memoryHistory) forget(object int, offset int64, bytes int) {
	m.add(object, memoryChange{begin: offset, end: offset + int64(bytes)})
}

func (m *memoryHistory) forgetAll(object int) {
	m.add(object, memoryChange{begin: math.MinInt64, end: math.MaxInt64})
}

func (m *memoryHistory) declareUnset(object int) {
	m.add(object, memoryChange{begin: math.MinInt64, end: math.MaxInt64, unset: true})
}

// lastChange returns the latest change of one byte of an object, or nil.
func (m *memoryHistory) lastChange(object int, offset int64) *memoryChange {
	changes := m.changes[object]
	for i := len(changes) - 1; i >= 0; i-- {
		if changes[i].begin <= offset && offset < changes[i].end {
			return &changes[i]
		}
	}
	return nil
}

// before returns an object's changes before a time.
func (m *memoryHistory) before(object, time int) []memoryChange {
	changes := m.changes[object]
	return changes[:sort.Search(len(changes), func(i int) bool { return changes[i].time >= time })]
}

// read returns up to eight bytes of an object as they were at a time. It reports false if any of them is not known.
func (m *memoryHistory) read(object int, offset int64, bytes, time int) (data [8]byte, known bool) {
	end := offset + int64(bytes)
	missing := 1<<bytes - 1
	changes := m.before(object, time)
	for i := len(changes) - 1; i >= 0 && missing != 0; i-- {
		c := &changes[i]
		for at := max(c.begin, offset); at < min(c.end, end); at++ {
			bit := 1 << (at - offset)
			if missing&bit != 0 && c.data == nil {
				return data, false
			}
			if missing&bit != 0 {
				data[at-offset] = c.data[at-c.begin]
				missing &^= bit
			}
		}
	}
	return data, missing == 0
}
