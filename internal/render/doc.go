// Package render gets a release's manifests: from files, or from a helm executable. It does not link the Helm SDK.
package render
