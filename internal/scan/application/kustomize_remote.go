package application

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// remoteEntry matches all that kustomize would hand to git or to an HTTP client: a scheme, a user, or GitHub's host.
var remoteEntry = regexp.MustCompile(`(?i)^(?:git::|[a-z][a-z0-9+.-]*://|[a-z][a-z0-9-]*@|github\.com[/:])`)

// IsRemote says whether a kustomization's entry must be fetched.
func IsRemote(entry string) bool { return remoteEntry.MatchString(entry) }

type remoteBase struct{ repository, path, revision string }

var remoteHost = regexp.MustCompile(`^(?:[a-z]+://[^/]*/|[^/:]*[/:])`)

// parseRemoteBase reads kustomize's form of a folder in a git repository.
// It reports false for the address of a single file.
func parseRemoteBase(entry string) (remoteBase, bool) {
	address, query, _ := strings.Cut(strings.TrimPrefix(entry, "git::"), "?")
	if extension := path.Ext(address); strings.HasPrefix(address, "http") &&
		(extension == ".yaml" || extension == ".yml" || extension == ".json") {
		return remoteBase{}, false
	}
	values, _ := url.ParseQuery(query) // kustomize passes over a bad query too
	base := remoteBase{revision: cmp.Or(values.Get("ref"), values.Get("version"))}
	host := remoteHost.FindString(address)
	rest := address[len(host):]
	if strings.HasPrefix(host, "github.com") {
		host = "https://github.com/"
	}
	// The repository's name ends at a marker, or else after two segments.
	repository, folder, marked := strings.Cut(rest, "//")
	if before, after, found := strings.Cut(rest, "_git/"); found {
		repository, folder, _ = strings.Cut(after, "/")
		repository = before + "_git/" + repository
	} else if before, after, found := strings.Cut(rest+"/", ".git/"); !marked && found {
		repository, folder = before+".git", after
	} else if segments := strings.SplitN(rest, "/", 3); !marked && len(segments) == 3 {
		repository, folder = segments[0]+"/"+segments[1], segments[2]
	}
	base.repository, base.path = host+repository, strings.Trim(folder, "/")
	return base, true
}
