package pass

import (
	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
)

// Settings are the options, checked and parsed.
type Settings struct {
	ArgoCD      argocd.Version
	KubeVersion string         // empty if it is not known
	Lifecycle   release.Events // Install, Upgrade or both
	Wait        *bool
	Exact       bool
	Event       release.Events
	MinTTL      int
	Accept      []string
	Disable     []string
	Overrides   []Override
	ReleaseName string
	HelperImage string
	Helpers     argocd.HelperCustom
	NoHooks     bool
	Sidecars    string
	// Standalone is set if only standalone rules run, so that none would write out a new role.
	Standalone bool
	Engine     engine.Engine
}
