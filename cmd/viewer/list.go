package main

import _ "embed"

// builtInList is the table that viewer list prints. It is made from the built-ins' annotations by TestListIsRecorded,
// because reading all the built-ins with clang takes seconds.
//
//go:embed list.txt
var builtInList string

// listCommand lists the built-in kernels and their controls.
type listCommand struct{}

func (listCommand) Run(s *session) error { return printTable(s, builtInList) }
