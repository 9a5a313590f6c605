package check

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/release"
)

// JSON prints the report as one document.
func (r *Report) JSON(w io.Writer) error { return output.WriteJSON(w, r) }

// The part of SARIF 2.1.0 that the report fills.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID              string            `json:"ruleId"`
		RuleIndex           int               `json:"ruleIndex"`
		Level               finding.Severity  `json:"level"`
		Message             sarifText         `json:"message"`
		Locations           []sarifLocation   `json:"locations"`
		PartialFingerprints map[string]string `json:"partialFingerprints"`
		Properties          sarifProperties   `json:"properties"`
	}
	sarifLocation struct {
		PhysicalLocation struct {
			ArtifactLocation struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifProperties struct {
		Release      string      `json:"release"`
		Template     string      `json:"template,omitempty"`
		Fix          finding.Fix `json:"fix"`
		FixFlags     []string    `json:"fixFlags,omitempty"`
		BehindRehook bool        `json:"behindRehook,omitempty"`
	}
)

var unreadable = &finding.Cause{Rule: finding.RuleNotRendered, Grade: finding.Harm, Message: "Not checked: %s"}

// SARIF prints the report for code scanning. It leaves out accepted findings, since GitHub
// does not read SARIF's suppressions and would raise an alert for each.
func (r *Report) SARIF(w io.Writer, toolVersion string) error {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "rehook", Version: toolVersion}
	for _, rule := range pipeline.Describe() {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{
			rule.ID, sarifText{rule.ID}, sarifText{rule.Reason}, sarifText{rule.Action},
		})
	}
	for _, checked := range r.Releases {
		findings, places := checked.all(), locator{checked.source, map[string]onDisk{}}
		if checked.Error != "" {
			findings = append(findings, finding.Finish(finding.Policy{}, unreadable.Of(checked.Error))...)
		}
		seen := map[string]int{}
		for i, f := range findings {
			if f.Accepted || f.IsEdit {
				continue
			}
			result := r.sarif(f, checked.Name, i >= len(checked.Findings))
			result.RuleIndex = slices.IndexFunc(run.Tool.Driver.Rules, func(rule sarifRule) bool {
				return rule.ID == f.Rule
			})
			path, line := places.place(f)
			at := &result.Locations[0].PhysicalLocation
			at.ArtifactLocation.URI, at.Region.StartLine = fileURI(path), max(line, 1)
			// Lines are left out, so that an alert survives an edit above it. GitHub reads only the second key.
			hash := release.Hash(fmt.Appendln(nil, checked.Name, f.Rule, f.Object.Kind, f.Object.Namespace,
				f.Object.Name, f.Effects, f.Steps))
			seen[hash]++
			result.PartialFingerprints = map[string]string{
				"rehook/v1": hash, "primaryLocationLineHash": fmt.Sprintf("%s:%d", hash, seen[hash]),
			}
			run.Results = append(run.Results, result)
		}
	}
	return output.WriteJSON(w, sarifLog{
		Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run},
	})
}

// sarifMarkup holds what a message would take for a link or a placeholder.
var sarifMarkup = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func (r *Report) sarif(f finding.Finding, name string, behind bool) sarifResult {
	text := sentence(f) + " " + r.advice(f, behind)
	switch {
	case f.Fix == "":
		text = f.Message
	case behind:
		text = "Behind rehook: " + text
	}
	if f.TemplateChange != "" && (f.TemplateChange != f.Remedy || f.Fix != finding.NoFix) {
		text += " In the chart: " + f.TemplateChange
	}
	if f.Object.File != "" && f.Object.Template != "" {
		text += " From " + f.Object.Template + "."
	}
	return sarifResult{
		RuleID: f.Rule, Level: f.Severity, Locations: make([]sarifLocation, 1),
		Message: sarifText{
			sarifMarkup.Replace(strings.TrimSpace(output.Printable(text) + "\n" + output.Indent(f.Snippet))),
		},
		Properties: sarifProperties{Release: name, Template: f.Object.Template, Fix: cmp.Or(f.Fix,
			finding.NoFix), FixFlags: f.FixFlags, BehindRehook: behind},
	}
}

// fileURI is relative to the working directory, which code scanning takes for the repository's root.
func fileURI(path string) string {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
