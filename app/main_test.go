package app

import (
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) {
	ServeChild()
	testkit.Main(m)
}
