// Package scenarios holds the paths that a plain install, upgrade and deletion does not
// cover, as tests against real Argo CD: one file a topic.
//
//	go -C e2e test ./scenarios -timeout 1h
//
// REHOOK_E2E_ARGOCD picks versions (default all), REHOOK_E2E_LOGS names a folder that keeps
// the logs, and REHOOK_E2E_BIN a folder with rehook and helm-rehook to use in place of a build.
// With -short, the tests skip.
package scenarios
