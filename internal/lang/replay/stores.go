package replay

import (
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// This file replays the declarations, reads and writes of a record.

// variableAddress is where the device has put a private variable.
type variableAddress struct {
	object  int
	address uint64
}

func (r *replayer) declare(event *instrument.RecordEvent, entry instrument.RecordEntry) {
	object := event.Object
	if r.info.Variables[object].Addressable {
		r.addresses = slices.DeleteFunc(r.addresses, func(a variableAddress) bool { return a.object == object })
		r.addresses = append(r.addresses, variableAddress{object, entry.B})
	}
	r.loops.noteDeclared(object)
	if len(entry.Data) == 0 {
		r.memory.declareUnset(object)
		return
	}

	r.resume(event)
	r.memory.set(object, 0, entry.Data)
	r.noteSet(event, r.variable(object, r.memory.now))
}

// variableAt returns the private variable that holds an address, for a pointer that has lost its region.
func (r *replayer) variableAt(address uint64) (object int, offset int64) {
	for _, a := range slices.Backward(r.addresses) {
		if address-a.address < uint64(r.info.Variables[a.object].Type.Bytes) {
			return a.object, int64(address - a.address)
		}
	}
	return instrument.UnknownObject, 0
}

func (r *replayer) access(event *instrument.RecordEvent, entry instrument.RecordEntry) {
	isWrite := event.Kind == instrument.WriteEvent
	object := int(entry.A)
	offset := int64(entry.B)
	if object == instrument.UnknownObject && event.Space == clc.Private {
		object, offset = r.variableAt(entry.B)
	}
	if object <= instrument.UnknownObject || object >= len(r.table.Objects) {
		if isWrite {
			r.forgetSpace(event.Space)
		}
		return
	}

	if isWrite {
		r.resume(event)
	}
	if !isWrite || event.Updates {
		r.noteIfUnset(event, object, offset)
	}
	if !isWrite && event.Space == clc.Private { // The variable stays unset.
		return
	}
	r.accessBuffer(object, offset, event.Bytes, isWrite)
	if len(entry.Data) == 0 {
		if isWrite {
			r.memory.forget(object, offset, event.Bytes)
		}
		return
	}

	if event.Lanes == nil {
		r.memory.set(object, offset, entry.Data[:min(len(entry.Data), event.Bytes)])
	}
	for i, lane := range event.Lanes {
		if bytes := event.Type.Elem.Bytes; (i+1)*bytes <= len(entry.Data) {
			r.memory.set(object, offset+int64(lane*bytes), entry.Data[i*bytes:(i+1)*bytes])
		}
	}
	if isWrite {
		r.noteWrite(event, object, offset)
	}
}

// noteWrite adds what a write has set to its step. A write to some components of a vector sets the whole vector, if the other
// components are known. A private variable is shown in its own type, whatever type the write has.
func (r *replayer) noteWrite(event *instrument.RecordEvent, object int, offset int64) {
	v := r.view(r.nameAt(object, offset, event.Type), event.Type, object, offset, r.memory.now)
	v.Space = string(event.Space)
	if declared, isOtherType := r.reinterpreted(v); isOtherType {
		r.noteSet(event, declared)
		return
	}
	if event.Lanes == nil || v.IsNumeric() {
		r.noteSet(event, v)
		return
	}
	for _, lane := range event.Lanes {
		component := v.Child(lane)
		component.Name = joinedName(v.Name, component.Name)
		r.noteSet(event, component)
	}
}

func (r *replayer) noteSet(event *instrument.RecordEvent, v Variable) {
	v, isShown := r.inUsersTerms(v, r.siteOf(event))
	if !isShown {
		return
	}
	r.addSet(event, v)
	r.loops.noteSet(v, r.info.Steps[event.Step].Header)
}
