// Package transform rewrites rendered Helm manifests so that a GitOps engine
// does with their hooks what Helm would have done. It never contacts a cluster.
//
// [Run] works on bytes, and returns the documents that it does not change byte
// for byte. [Filter] does the same work in a kyaml pipeline. Both report what
// they changed, and each remaining difference from Helm, as a [Finding].
package transform
