package rules

// LastingHooks reports what Helm cleans up and an engine with no hooks cannot.
var LastingHooks = &Rule{
	ID:     "lasting-hooks",
	Action: "Reports the hooks that Helm deletes after success, and that now stay as long as the release. It is a warning for all but Jobs, accounts, roles and ConfigMaps.",
	Reason: "The engine would create again whatever is deleted.",
	Remedy: "Check that they may stay. Otherwise `drop` the hook and its Job, and run them by hand.",
	Run: func(p *Pass) error {
		for _, o := range p.Select(isTemporary) {
			switch {
			case o.IsRunnable() || o.IsAccount() || o.IsRole():
			case o.IsBinding():
				p.warn(o, "Helm removes these rights after the hooks have run. Here they stand as long as the release.", Left)
			case o.Is("", "ConfigMap"):
				p.note(o, "Helm deletes it after the hooks have run. Here it stays as long as the release.", Left)
			default:
				p.warn(o, "Helm deletes it after the hooks have run. Here it stays as long as the release.", Left)
			}
		}
		for _, o := range p.Select(func(o *object) bool { return !isTemporary(o) && p.grantsForAWhile(o) }) {
			p.warn(o, "Helm removes the role that it grants after the hooks have run. Here these rights stand as long as the release.", Left)
		}
		return nil
	},
}

func isTemporary(o *object) bool { return isSyncHook(o) && !o.IsLeftInPlace() }

// grantsForAWhile reports whether o is a binding whose rights end with Helm's hooks.
func (p *Pass) grantsForAWhile(o *object) bool {
	if !o.IsBinding() {
		return false
	}
	role := p.Resolve(o.Role(), o.Events)
	return isTemporary(o) || role != nil && isTemporary(role)
}
