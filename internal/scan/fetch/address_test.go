package fetch

import (
	"net/url"
	"strings"
	"testing"
)

func TestIdentity(t *testing.T) {
	for want, addresses := range map[string][]string{
		"git.example.org/team/shop": {
			"https://git.example.org/team/shop.git", "https://ci:secret@Git.Example.org:443/team/shop/",
			"git@git.example.org:team/shop.git",
			"ssh://git@git.example.org:22/team/shop", "git.example.org:team/shop", "git@git.example.org:/team/shop",
		},
		"registry.example.org:5000/charts": {
			"oci://registry.example.org:5000/charts", "registry.example.org:5000/charts",
		},
		"/srv/shop": {"file:///srv/shop", "/srv/shop/"},
	} {
		for _, address := range addresses {
			if got := Identity(address); got != want {
				t.Errorf("%s: got %s, want %s", address, got, want)
			}
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		`Get "https://ci:s3cr/e@t@example.org/a": refused`:   `Get "https://example.org/a": refused`,
		"https://token@example.org: gone":                    "https://example.org: gone",
		"'https://example.org/v.yaml?token=abc' is missing":  "'https://example.org/v.yaml?…' is missing",
		"oci://example.org/shop@sha256:abc by a@example.org": "oci://example.org/shop@sha256:abc by a@example.org",
	} {
		if got := Redact(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyServersAreAskedForRepositories(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.org/a": true, "git@example.org:a": true, "ssh://example.org/a": true,
		"file:///srv/a": false, "/srv/a": false, "../a": false, "ext::true": false, "-u:a": false, "helper://a": false,
	} {
		if isRemoteGit(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("user", "p@ss/word")
	f.Fuzz(func(t *testing.T, user, password string) {
		address := url.URL{Scheme: "https", User: url.UserPassword(user, password), Host: "example.org", Path: "/a"}
		if got := Redact("fetching " + address.String() + ": failed"); got != "fetching https://example.org/a: failed" {
			t.Fatalf("got %s", got)
		}
		if got := Identity(address.String()); !strings.EqualFold(got, "example.org/a") {
			t.Fatalf("got the identity %s", got)
		}
	})
}
