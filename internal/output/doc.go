// Package output writes manifests to files and folders, and findings as text, JSON and SARIF.
package output
