// Package search ranks the entries of a search box by what the user has typed.
package search

import (
	"slices"
	"strings"
)

// Entry is something that can be found by its name or by its description.
type Entry struct{ Name, Description string }

// matchQuality is how well a word fits an entry. A lower value is better.
type matchQuality int

const (
	wholeName matchQuality = iota
	startOfName
	startOfWordInName
	insideName
	insideDescription
	lettersOfName
	noMatch
)

// Rank returns the indices of the entries that fit every word of the query, with the best first. Letter case is ignored.
// Entries that fit equally well keep their order.
func Rank(entries []Entry, query string) (found []int) {
	words := strings.Fields(strings.ToLower(query))
	scores := make([]matchQuality, len(entries))
	for i, entry := range entries {
		worst := wholeName
		for _, word := range words {
			m := matchWord(strings.ToLower(entry.Name), strings.ToLower(entry.Description), word)
			worst = max(worst, m)
			scores[i] += m
		}
		if worst != noMatch {
			found = append(found, i)
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return int(scores[a] - scores[b]) })
	return found
}

func matchWord(name, description, word string) matchQuality {
	switch {
	case name == word:
		return wholeName
	case strings.HasPrefix(name, word):
		return startOfName
	case strings.Contains(name, " "+word), strings.Contains(name, "_"+word):
		return startOfWordInName
	case strings.Contains(name, word):
		return insideName
	case strings.Contains(description, word):
		return insideDescription
	case hasLettersInOrder(name, word):
		return lettersOfName
	}
	return noMatch
}

func hasLettersInOrder(name, word string) bool {
	for _, letter := range word {
		var found bool
		if _, name, found = strings.Cut(name, string(letter)); !found {
			return false
		}
	}
	return true
}
