package application

import (
	"testing"

	"sigs.k8s.io/kustomize/api/types"
)

var remoteBases = map[string]remoteBase{
	"https://git.example.org/a/b/c//deploy/base?ref=v1":   {"https://git.example.org/a/b/c", "deploy/base", "v1"},
	"https://git.example.org/a/b/deploy?version=v1":       {"https://git.example.org/a/b", "deploy", "v1"},
	"git@git.example.org:a/b/c.git/deploy":                {"git@git.example.org:a/b/c.git", "deploy", ""},
	"ssh://git@git.example.org:2222/a/b":                  {"ssh://git@git.example.org:2222/a/b", "", ""},
	"git::https://git.example.org/a/b/_git/c/deploy/base": {"https://git.example.org/a/b/_git/c", "deploy/base", ""},
}

func TestRemoteBases(t *testing.T) {
	for entry, want := range remoteBases {
		if got, isGit := parseRemoteBase(entry); !IsRemote(entry) || !isGit || got != want {
			t.Errorf("%s: got %+v, want %+v", entry, got, want)
		}
	}
	if _, isGit := parseRemoteBase("https://example.org/v1/install.yaml"); isGit {
		t.Error("a file is taken for a repository")
	}
}

func FuzzRemoteBase(f *testing.F) {
	for entry := range remoteBases {
		f.Add(entry)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		if base, isGit := parseRemoteBase(entry); isGit && len(base.path) > 0 && base.path[0] == '/' {
			t.Fatalf("the path %q is absolute", base.path)
		}
	})
}

func TestImages(t *testing.T) {
	for text, want := range map[string]types.Image{
		"shop:2":                     {Name: "shop", NewTag: "2"},
		"shop=example.org:5000/shop": {Name: "shop", NewName: "example.org:5000/shop"},
		"shop=mine:2@sha256:abc":     {Name: "shop", NewName: "mine", NewTag: "2", Digest: "sha256:abc"},
	} {
		if got := parseImage(text); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}
