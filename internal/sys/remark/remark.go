// Package remark collects and words the notes that a user gets about reading or writing a file.
package remark

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Add appends the notes that are new.
func Add(notes []string, more ...string) []string {
	for _, note := range more {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

// List holds each note once. Goroutines may share it.
type List struct {
	lock  sync.Mutex
	texts []string
}

// Add appends a note if it is new.
func (l *List) Add(note string) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.texts = Add(l.texts, note)
}

// All returns a copy of the notes, in the order in which they came.
func (l *List) All() []string {
	l.lock.Lock()
	defer l.lock.Unlock()
	return slices.Clone(l.texts)
}

// Names joins names with commas, and only counts those past the most.
func Names(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
