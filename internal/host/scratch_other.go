//go:build !linux

package host

// UseScratch does nothing here: Argo CD runs on Linux.
func UseScratch() (remove func()) { return func() {} }
