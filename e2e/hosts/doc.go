// Package hosts tests rehook under the real programs that run it: Helm 3 and 4, kustomize and
// Argo CD. The commands and files come from the manual's pages, so that those cannot go stale.
package hosts
