package argocd

import (
	"context"
	"slices"

	"github.com/rehook/rehook/e2e/manifest"
)

// Automate turns on automated sync with pruning and self-heal.
// A failed sync is tried twice more, and soon: Argo CD's own five tries take minutes.
func (p *SyncPolicy) Automate() {
	p.Automated = &Automated{Prune: true, SelfHeal: true}
	p.Retry = &Retry{Limit: 2, Backoff: Backoff{Duration: "2s"}}
}

// AwaitAutomated waits until automated sync is done with the latest commit: its sync has ended, or
// there was nothing to sync. The refresh stands for git's webhook; no sync is asked for.
func (a *Application) AwaitAutomated(ctx context.Context, commit string) error {
	if _, err := a.Refresh(ctx); err != nil {
		return err
	}
	synced := func(s *State) bool {
		return s.Status.OperationState.Ended() && s.Status.OperationState.SyncResult.Revision == commit
	}
	state, err := a.Await(ctx, func(s *State) bool {
		return synced(s) || s.Operation == nil && s.Status.Sync == Verdict{Status: "Synced", Revision: commit}
	})
	if err == nil && synced(state) && state.Status.OperationState.Phase != "Succeeded" {
		return a.bed.Stuck(a.Namespace, state.Describe())
	}
	return err
}

// AwaitRest waits until a fresh look finds the Application synced, with no sync running. It is
// stuck if self-heal has had its turns and the Application is still out of sync.
func (a *Application) AwaitRest(ctx context.Context) error {
	const turns = 2
	state, err := a.Refresh(ctx)
	if err != nil {
		return err
	}
	started := []string{state.Status.OperationState.StartedAt}
	var failed error
	state, err = a.Await(ctx, func(s *State) bool {
		if at := s.Status.OperationState.StartedAt; at != "" && !slices.Contains(started, at) {
			started = append(started, at)
		}
		if len(started) > turns+1 {
			return true
		}
		if s.Operation != nil || s.Status.Sync.Status != "Synced" {
			return false
		}
		var stale bool
		stale, failed = a.missesAJob(ctx, s)
		return !stale || failed != nil
	})
	switch {
	case err != nil:
		return err
	case failed == nil && len(started) > turns+1:
		return a.bed.Stuck(a.Namespace, "self-heal does not end: "+state.Describe())
	}
	return failed
}

// missesAJob reports whether Argo CD has yet to see that a Job is gone.
func (a *Application) missesAJob(ctx context.Context, s *State) (bool, error) {
	for _, r := range s.Status.Resources {
		if r.Kind != "Job" || r.Status != "Synced" {
			continue
		}
		if live, err := a.bed.Lookup(ctx, manifest.ID{
			Group: r.Group, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name,
		}); live == nil {
			return true, err
		}
	}
	return false, nil
}
