// Package application reads what an Argo CD Application, a Flux HelmRelease or a Flux Kustomization names,
// and renders it as its engine would.
// Whoever wrote it can make rehook neither read outside its repository nor run a program.
package application
