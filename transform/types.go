package transform

import (
	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
)

type (
	// Options configure a run. The zero value targets a current Argo CD. The fields are the keys of the config file.
	Options = pipeline.Options
	// Override steers the objects that it matches, as the rehook/ annotations of the same names do.
	Override = pipeline.Override
	// Match chooses objects. Every field that is set must match.
	Match = pipeline.Match
	// Edit is one rule's change to one object. The texts hold Secrets' values.
	Edit = pipeline.Edit
	// Engine names what will apply the output.
	Engine = engine.Engine
	// Finding says what will happen to an object, and what to do about it.
	Finding = finding.Finding
	// Object names an object as the input does.
	Object = finding.Object
	// Severity ranks findings.
	Severity = finding.Severity
	// Rule describes one rule.
	Rule = pipeline.Description
)

// The engines.
const (
	ArgoCD = engine.ArgoCD
	Helm   = engine.Helm // only what is right under real Helm and Argo CD alike
	Flux   = engine.Flux
	Plain  = engine.Plain // kubectl apply, kpt, Config Sync
)

// The severities.
const (
	Note    = finding.Note    // a change that needs no decision
	Warning = finding.Warning // a difference from Helm
	Error   = finding.Error   // a known risk to data or privileges
)

// ErrFindings is returned, with the findings and no manifests, when an error
// has not been accepted, or under Options.Strict a warning.
var ErrFindings = pipeline.ErrFindings

// Rules describes all rules.
func Rules() []Rule { return pipeline.Describe() }
