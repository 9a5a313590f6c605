// Package invariants has only tests. They check the promises in
// docs/architecture.md on the cases, on public charts and on random releases,
// through the public API and with a reading of manifests that shares no code
// with the rules.
package invariants
