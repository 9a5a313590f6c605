package hints

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

// What names and commands say about a container's purpose.
var (
	waitWords      = anyOf("wait", "check", "until", "ensure", "poll")
	jobWords       = anyOf().or("job", `\bjobs?\b`)
	backupWords    = anyOf("backup", "back-up", "dump", "snapshot", "export")
	migrationWords = anyOf("migrat", "schema", "flyway", "liquibase", "alembic")
	setUpWords     = anyOf("setup", "set-up", "bootstrap", "provision").or("seed", `\bseed`).
			or("init", `init(ialize)?[-_ ]?(db|database)|(db|database)[-_ ]?init`)
	initWords = anyOf("initialis", "initializ").or("init", `\binit\b`).or("join", `\bjoin\b`).
			or("cluster", `cluster[-_ ]?create|create[-_ ]?cluster`).or("upgrade", `db[-_ ]?upgrade|upgrade[-_ ]?db`)

	checkWords  = anyOf("check", "wait", "verif", "probe", "smoke").or("test", `\btests?\b`)
	changeWords = anyOf("creat", "appl", "patch", "delet", "remov", "updat", "insert", "import", "regist", "generat",
		"label", "annotat", "restart", "scale").
		or("install", `(^|[^-])\binstall`)
	topics = []words{migrationWords, setUpWords}
)

// words are found in any case. Patterns are slow to compile and to run, so each waits until a text has its stem.
type words []word

type word struct {
	stem    string
	pattern func() *regexp.Regexp // nil if the stem is enough
}

func anyOf(stems ...string) (w words) {
	for _, stem := range stems {
		w = append(w, word{stem: stem})
	}
	return w
}

// or adds a pattern, all of whose matches hold the stem.
func (w words) or(stem, pattern string) words { return append(w, word{stem, release.Pattern(pattern)}) }

func (w words) in(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(w, func(one word) bool {
		return strings.Contains(text, one.stem) && (one.pattern == nil || one.pattern().MatchString(text))
	})
}

// IsCredential reports whether a Secret's key seems to be for a password or the like.
func IsCredential(key string) bool { return credentialWords.in(key) }

var credentialWords = anyOf("pass", "secret", "token", "key", "credential")

// JobsByWord maps each word of the Jobs' commands and variables to one of those Jobs.
func JobsByWord(jobs []*object) map[string]*object {
	words := map[string]*object{}
	for _, job := range jobs {
		for _, container := range job.Containers() {
			for word := range strings.FieldsFuncSeq(release.Script(container), func(c rune) bool {
				return c != '.' && !isInNames(c)
			}) {
				words[word] = job
			}
		}
	}
	return words
}
