// Package ownership records whether GL or OpenCL may use an object that the two share. Drivers have no error code for
// use at the wrong time, so both sides ask the object's [Token] first.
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

// Token is shared by the GL half and the OpenCL half of one object. A nil token belongs to an object that is not
// shared, and allows everything.
type Token struct {
	Name     string // the object's name in messages
	Acquired bool   // OpenCL owns the object
	Changed  bool   // GL has written the object since the last acquire
}

// ReadInGL returns an error unless GL may read the object now.
func (t *Token) ReadInGL() error {
	if t != nil && t.Acquired {
		return fmt.Errorf("GL cannot use %s: %w", t.Name, ErrAcquired)
	}
	return nil
}

// WriteInGL returns an error unless GL may write the object now. If GL may, the token is marked as changed.
func (t *Token) WriteInGL() error {
	err := t.ReadInGL()
	if err == nil && t != nil {
		t.Changed = true
	}
	return err
}

// UseInCL returns an error unless OpenCL may use the object now.
func (t *Token) UseInCL() error {
	if t != nil && !t.Acquired {
		return fmt.Errorf("OpenCL cannot use %s: %w", t.Name, ErrNotAcquired)
	}
	return nil
}
