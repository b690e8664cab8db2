// Package child runs work in a fresh copy of this program, where a driver or a kernel may crash or hang without harm.
//
// Every child is described by [Command] and started by [Start], which returns a [Process]. The child's role tells its
// main function what to do. A child may be given a [StatusPage], from which the parent learns which kernel crashed or
// hung. [Job] builds on Start for the common case of sending one request and reading the replies.
package child
