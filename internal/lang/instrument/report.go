package instrument

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// In Guard mode and in the debugger's modes, the report has 16 bytes for each site: the offset that was out of bounds, and the object with its size.
//
// In the other modes it is an array of uints:
//
//	0, 1       the width and height of the whole launch
//	2, 3       the shadow cell at which the work-groups' cells start, and the number of cells of each work-group
//	4          not 0 if printf is to print nothing
//	5          the depth of the whole launch
//	objectsAt  for each object: its first cell or 0, the shift of its granule, what the device asks of the next run, the first
//	           cell of its map of written pixels or 0, the bytes of a pixel, and a gap
//	sitesAt    for each site: the count, the complement of the lowest work-item, the object, a gap, and five ulongs of details
//	marksAt    a bit for each work-item that has had a hit
const (
	guardRecordBytes = 16

	silenceAt   = 4
	depthAt     = 5
	objectsAt   = 6
	objectWords = 6
	siteWords   = 14
)

// CellBytes is the size of a shadow cell, which holds what the checks know of one granule of global or local memory.
const CellBytes = 16

// MaxItems is the largest number of work-items that a checked launch may have.
const MaxItems = 1 << 28

func (t *Table) sitesAt() int { return objectsAt + objectWords*len(t.Objects) }

func (t *Table) marksAt() int { return t.sitesAt() + siteWords*len(t.Sites) }

// Report is a copy of the report buffer, without its marks.
type Report struct {
	table *Table
	Bytes []byte
}

// NewReport returns a report with no hits.
func (t *Table) NewReport() Report {
	if !t.Mode.checks() {
		return Report{t, make([]byte, guardRecordBytes*len(t.Sites))}
	}
	return Report{t, make([]byte, 4*t.marksAt())}
}

// MarkBytes returns the size of the marks that follow the report in its buffer.
func MarkBytes(items int) int { return (items + 31) / 32 * 4 }

func (r Report) word(at int) uint32 { return binary.NativeEndian.Uint32(r.Bytes[4*at:]) }

func (r Report) setWord(at, value int) { binary.NativeEndian.PutUint32(r.Bytes[4*at:], uint32(value)) }

// SetLaunch describes the whole launch, and where the work-groups' cells are.
func (r Report) SetLaunch(global [3]int, firstGroupCell, groupCells int) {
	for at, value := range []int{global[0], global[1], firstGroupCell, groupCells} {
		r.setWord(at, value)
	}
	r.setWord(depthAt, global[2])
}

// SetShadow gives an object cells for granules whose size is a power of two. firstCell must not be zero. For local memory it counts
// from the work-group's first cell.
func (r Report) SetShadow(object, firstCell, granule int) {
	r.setWord(objectsAt+objectWords*object, firstCell)
	r.setWord(objectsAt+objectWords*object+1, bits.TrailingZeros(uint(granule)))
}

// SetMap gives an output a map with a byte for each pixel, which the kernel sets when it writes that pixel.
func (r Report) SetMap(object, firstCell, pixelBytes int) {
	r.setWord(objectsAt+objectWords*object+3, firstCell)
	r.setWord(objectsAt+objectWords*object+4, pixelBytes)
}

// SilencePrintf keeps a kernel that runs again from printing again.
func (r Report) SilencePrintf() { r.setWord(silenceAt, 1) }

// NeedsDetails reports whether any work-item has recorded a hit.
func (r Report) NeedsDetails() bool {
	for site := range r.table.Sites {
		if r.word(r.table.sitesAt()+siteWords*site+1) != 0 {
			return true
		}
	}
	return false
}

// WantedGranule returns the granule in bytes that an object needs, if the run has shown that its shadow is missing or too
// coarse. Otherwise it returns zero.
func (r Report) WantedGranule(object int) int {
	alignments := r.word(objectsAt + objectWords*object + 2)
	return int(alignments & -alignments)
}

// FocusOn makes the next run record only the details of the work-items that were the first in an earlier run. Work-items may
// overwrite each other's details, so the details of a run without a focus cannot be trusted.
func (r Report) FocusOn(earlier Report) {
	for site := range r.table.Sites {
		if at := r.table.sitesAt() + siteWords*site + 1; earlier.word(at) > 0 {
			r.setWord(at, int(earlier.word(at)-1))
		}
	}
}

// TakeDetails copies the details from a run that was focused on this report. A race may not recur, and then keeps its details.
func (r Report) TakeDetails(focused Report) {
	for site := range r.table.Sites {
		if at := r.table.sitesAt() + siteWords*site; focused.word(at+1) == r.word(at+1) {
			copy(r.Bytes[4*(at+2):4*(at+siteWords)], focused.Bytes[4*(at+2):])
		}
	}
}

// Hit is what a report says about one site.
type Hit struct {
	Site Site
	Kind Kind
	// Count is how often the site has gone wrong. It is zero in Guard mode, where nothing counts.
	Count int
	// Item is the global ID of the first work-item, and Calls has the calls that led there, the innermost first.
	// The ID has three numbers in a 3D launch, and otherwise two.
	Item  []int
	Calls []Call

	Object      Object
	ObjectIndex int
	// Values are the numbers that the site has recorded, whose meaning depends on its rule.
	Values [4]uint64
	// Origin is where the NaN of a hit was born, or nil.
	Origin *Hit

	within string // the function of GLSL in which it has happened, if any
	index  int
	table  *Table
	launch [3]int
}

// Description says what has gone wrong, as a phrase of which the kernel is the subject.
func (h Hit) Description() string { return rules[h.Site.Rule].describe(h) }

// Cure says what to do about it.
func (h Hit) Cure() string {
	broken := rules[h.Site.Rule]
	if cure, differs := glslCures[broken]; differs && h.table.FromShader {
		return cure
	}
	return broken.cure
}

// Hits returns the sites that have gone wrong, in the order of the source.
func (r Report) Hits() (hits []Hit) {
	for site := range r.table.Sites {
		if hit, found := r.hit(site); found && hit.Kind != evidence && r.qualify(&hit) {
			if r.table.FromShader {
				hit.moveToUsersLine()
			}
			hits = append(hits, hit)
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return a.Site.Position.Line - b.Site.Position.Line })
	return withoutConsequences(hits)
}

// qualify completes a hit from the evidence at the site after it, and reports whether the hit stands.
func (r Report) qualify(hit *Hit) bool {
	switch rules[hit.Site.Rule] {
	case cornerRead:
		_, offCorner := r.hit(hit.index + 1)
		return !offCorner
	case nanReachesOutput:
		if birth, found := r.hit(hit.index + 1); found {
			hit.Origin = &birth
			hit.Calls = birth.Calls
		}
	}
	return true
}

// withoutConsequences drops the reads of unset memory that come from a race on that memory. Whether such a read comes before or
// after the write depends on the device.
func withoutConsequences(hits []Hit) []Hit {
	all := slices.Clone(hits)
	return slices.DeleteFunc(hits, func(h Hit) bool {
		raced := func(other Hit) bool { return other.Kind == Race && other.ObjectIndex == h.ObjectIndex }
		return h.Kind == Uninitialized && slices.ContainsFunc(all, raced)
	})
}

func (r Report) hit(site int) (h Hit, found bool) {
	t := r.table
	order := binary.NativeEndian
	if !t.Mode.checks() {
		record := r.Bytes[guardRecordBytes*site:]
		const objectBits = 20
		packed := order.Uint64(record[8:])
		if packed == 0 {
			return h, false
		}
		h = Hit{ObjectIndex: int(packed%(1<<objectBits)) - 1, Values: [4]uint64{order.Uint64(record), packed >> objectBits}}
	} else {
		at := t.sitesAt() + siteWords*site
		if r.word(at) == 0 {
			return h, false
		}
		h = Hit{Count: int(r.word(at)), ObjectIndex: int(r.word(at + 2)), launch: [3]int{int(r.word(0)), int(r.word(1)), int(r.word(depthAt))}}
		h.Item = h.globalID(uint64(^r.word(at + 1)))
		h.Calls = t.callsTo(t.Sites[site].FunctionKey, order.Uint64(r.Bytes[4*(at+4):]))
		for i := range h.Values {
			h.Values[i] = order.Uint64(r.Bytes[4*(at+6+2*i):])
		}
	}

	h.Site = t.Sites[site]
	h.Kind = rules[h.Site.Rule].kind
	h.index = site
	h.table = t
	if h.ObjectIndex < 0 || h.ObjectIndex >= len(t.Objects) { // A write that is not guarded may have damaged the report.
		h.ObjectIndex = UnknownObject
	}
	h.Object = t.Objects[h.ObjectIndex]
	return h, true
}

// GuardHit returns the hit that a guard's record of 16 bytes describes.
func (t *Table) GuardHit(site int, record []byte) (Hit, bool) {
	if site >= len(t.Sites) {
		return Hit{}, false
	}
	report := t.NewReport()
	copy(report.Bytes[guardRecordBytes*site:], record)
	return report.hit(site)
}

// globalID turns the number of a work-item into its global ID.
func (h Hit) globalID(item uint64) []int {
	width := max(h.launch[0], 1)
	x := int(item) % width
	row := int(item) / width
	if h.launch[2] > 1 {
		return []int{x, row % h.launch[1], row / h.launch[1]}
	}
	return []int{x, row}
}

// FormatPlace writes a global ID as in (3, 4).
func FormatPlace(id []int) string {
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(id), "[]"), " ", ", ") + ")"
}
