package numberlist

import (
	"encoding/csv"
	"strings"
)

// toCommas makes a comma of each separator that a spreadsheet may use.
var toCommas = strings.NewReplacer(";", ",", "\t", ",")

// splitCells splits a row into cells by the rules of CSV, so a separator inside quotes is part of its cell. A row
// whose quotes are not valid CSV is split at every separator.
func splitCells(row string, separator rune) []string {
	if strings.Contains(row, `"`) { // Without quotes the result is the same, and a csv.Reader is slow to set up.
		reader := csv.NewReader(strings.NewReader(row))
		reader.Comma = separator
		if cells, err := reader.Read(); err == nil {
			return cells
		}
	}
	return strings.Split(row, string(separator))
}

// isBlank reports whether a row or a cell has nothing but separators, quotes and spaces.
func isBlank(row string) bool { return strings.Trim(row, ",;\" \t\r\u00a0") == "" }

// isEmptyCell reports whether the row is an empty cell, as a spreadsheet with one column writes it.
func isEmptyCell(row string) bool { return strings.TrimSpace(row) == `""` }
