package rules

// KubectlLimits reports what Helm can create and one `kubectl apply` cannot.
var KubectlLimits = &Rule{
	ID:     "kubectl-limits",
	Action: "Warns of objects too large for a client-side apply, and of custom resources whose CRD is in the same stream.",
	Reason: "A client-side apply stores the whole object in an annotation, which may hold 256 KiB. kubectl also looks up every kind before it applies anything.",
	Remedy: "Use `kubectl apply --server-side`.",
	Run: func(p *Pass) error {
		large := p.Select(func(o *object) bool { return o.LargerThan(maxClientSideBytes) })
		if len(large) > 0 {
			p.report(Finding{
				Severity: Warning, Object: large[0], Related: large[1:], Effects: []Effect{Stuck},
				Message: "Too large for a client-side apply, which would fail with \"annotations: Too long\".",
			})
		}
		early := p.Select(func(o *object) bool { return o.IsCustom() && p.Definition(o) != nil })
		if len(early) > 0 {
			p.report(Finding{
				Severity: Warning, Object: early[0], Related: early[1:], Effects: []Effect{Stuck},
				Message: "Its CRD is in the same stream, so the first `kubectl apply` creates all else and fails with \"no matches for kind\".",
				Remedy:  "Apply the stream a second time. kpt and Config Sync need no help.",
			})
		}
		return nil
	},
}
