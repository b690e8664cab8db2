// Package ownership records which side may touch an object that GL and OpenCL share.
// Drivers have no error code for use at the wrong time, so both sides ask here first.
package ownership

import (
	"errors"
	"fmt"
)

// The two kinds of misuse.
var (
	ErrAcquired    = errors.New("OpenCL has acquired it; release it first")
	ErrNotAcquired = errors.New("GL owns it; acquire it first")
)

// Token is held by both halves of one shared object. A nil token belongs to an unshared object and allows everything.
type Token struct {
	Name     string
	Acquired bool
	Changed  bool // GL has written since the last acquire
}

// ReadInGL reports whether GL may read the object now.
func (t *Token) ReadInGL() error {
	if t != nil && t.Acquired {
		return fmt.Errorf("GL cannot use %s: %w", t.Name, ErrAcquired)
	}
	return nil
}

// WriteInGL reports whether GL may write the object now, and notes that it does.
func (t *Token) WriteInGL() error {
	err := t.ReadInGL()
	if err == nil && t != nil {
		t.Changed = true
	}
	return err
}

// UseInCL reports whether OpenCL may use the object now.
func (t *Token) UseInCL() error {
	if t != nil && !t.Acquired {
		return fmt.Errorf("OpenCL cannot use %s: %w", t.Name, ErrNotAcquired)
	}
	return nil
}
