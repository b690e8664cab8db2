package app

import (
	"testing"

	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) {
	isolation.ServeChild()
	testkit.Main(m)
}
