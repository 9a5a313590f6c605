package fetch

import (
	"regexp"
	"strings"
)

var (
	scheme = regexp.MustCompile(`^[a-z][a-z0-9+.-]*://`)
	// scpLike is git's short form of an SSH address: user@host:path.
	scpLike     = regexp.MustCompile(`^(?:[\w.][\w.-]*@)?\w[\w.-]*:[^:]`)
	defaultPort = regexp.MustCompile(`^([^/:]+):(?:22|80|443)(/|$)`)
	// A password may hold a slash that nobody has escaped. An @ before "sha256:" starts a digest.
	userInfo = regexp.MustCompile(`://(?:[^\s"/:]*:[^\s"]*@|[^\s"/]*@)(?:sha256:)?`)
	user     = regexp.MustCompile(`^://[^/]*@`)
	query    = regexp.MustCompile(`(://[^\s"'?]*\?)[^\s"']+`)
)

// Identity is the same for the ways to write one repository's address: over HTTPS or SSH,
// with or without a user and ".git".
func Identity(address string) string {
	address = strings.ToLower(strings.TrimSpace(address))
	rest := scheme.ReplaceAllString(address, "")
	host, path, _ := strings.Cut(rest, "/")
	if at := strings.LastIndex(host, "@"); at >= 0 {
		host = host[at+1:]
	}
	// After the colon of the short form comes a path, but a registry without a scheme has a port there.
	if name, tail, found := strings.Cut(host, ":"); found && rest == address &&
		(strings.Contains(address, "@") || strings.Trim(tail, "0123456789") != "") {
		host = name + "/" + tail
	}
	rest = defaultPort.ReplaceAllString(strings.TrimSuffix(host, "/")+"/"+path, "$1$2")
	return strings.TrimSuffix(strings.TrimRight(rest, "/"), ".git")
}

// Redact removes from each URL in a text what may be a credential: the user, the password and the query.
func Redact(text string) string {
	text = userInfo.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasSuffix(match, "@sha256:") {
			return user.ReplaceAllString(match, "://")
		}
		return "://"
	})
	return query.ReplaceAllString(text, "$1…")
}

func isHTTP(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}
