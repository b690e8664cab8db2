// Package remark collects the notes that a user gets about reading or writing a file. List gathers notes without
// duplicates, and JoinNames shortens a list of names for a note.
package remark

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Add appends each of the further notes, unless it is already among the notes.
func Add[T comparable](notes []T, more ...T) []T {
	for _, note := range more {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

// List collects notes without duplicates. Goroutines may share it.
type List struct {
	lock  sync.Mutex
	texts []string
}

// Add appends a note, unless the list already has it.
func (l *List) Add(note string) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.texts = Add(l.texts, note)
}

// All returns a copy of the notes, in the order in which they were added.
func (l *List) All() []string {
	l.lock.Lock()
	defer l.lock.Unlock()
	return slices.Clone(l.texts)
}

// JoinNames joins at most limit names with commas, and says how many more there are.
func JoinNames(names []string, limit int) string {
	if len(names) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
	}
	return strings.Join(names, ", ")
}
