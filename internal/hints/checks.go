package hints

import (
	"path"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// OnlyChecks reports whether a Job seems to do nothing but check or wait, so that a second run does no harm.
// A script that waits may go on to do anything, so each of its commands must look harmless.
func OnlyChecks(job *object) bool {
	// The first parts of a name are the release's, which may be called anything.
	parts := strings.Split(job.Name, "-")
	isNamed := saysCheck(parts[len(parts)-1]) || strings.Contains(job.Name, "wait-for-")
	checks := isNamed
	for _, container := range job.Containers() {
		name := yaml.Text(container, "name")
		commands, isScript := commandsOf(container)
		isOwnNamed := isNamed || saysCheck(name)
		checks = checks || isOwnNamed
		if !isScript && !isOwnNamed && len(commands[0]) == 0 {
			return false // only its image knows what it runs
		}
		for _, words := range commands {
			switch effectOf(words) {
			case looks:
				checks = true
			case acts:
				return false
			case unknown:
				if isScript || !isOwnNamed {
					return false
				}
			}
		}
	}
	return checks
}

func saysCheck(name string) bool {
	return checkWords.in(name) && (strings.HasPrefix(name, "wait") || !saysChange(name))
}

func saysChange(text string) bool {
	return slices.ContainsFunc([]words{changeWords, initWords, migrationWords, setUpWords, backupWords},
		func(signs words) bool { return signs.in(text) })
}

var (
	// literal matches what runs nothing: a comment, a text in quotes, a sum, a pod's variable, >&2 and a line's \.
	literal = release.Pattern(`(?m)(?:^|\s)#.*$|'[^']*'|"(?:[^"\\$` + "`" + `]|\\.|\$[^("])*"|` +
		`\$?\$\(\(.*?\)\)|\$\([A-Z_]+\)|\d?>&\d|\\\n`)
	separator = release.Pattern(` -- |\$*\(|[;&|)\n` + "`]")
)

// commandsOf returns the words of each command that a container runs. Its image may start a shell too.
func commandsOf(container *yaml.Node) (commands [][]string, isScript bool) {
	words := slices.Concat(yaml.Texts(container, "command"), yaml.Texts(container, "args"))
	shell := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "ash", "dash"}, path.Base(word))
	})
	script := strings.Join(words, " ")
	if shell >= 0 {
		isFlag := func(word string) bool { return strings.HasPrefix(word, "-") }
		script = strings.Join(slices.DeleteFunc(words[shell+1:], isFlag), "\n")
	}
	for _, command := range separator().Split(literal().ReplaceAllString(script, " "), -1) {
		commands = append(commands, strings.Fields(strings.ReplaceAll(command, `"`, "")))
	}
	return commands, len(commands) > 1
}

// effect is what one command seems to do.
type effect int

const (
	unknown effect = iota
	idles
	looks
	acts
)

var (
	// leadingWord matches what comes before a command: a keyword, a duration, an assignment or a redirection.
	leadingWord = release.Pattern(`^(?:if|then|elif|else|while|until|do|!|\{|exec|timeout|` +
		`\d+[smh]?|\w+=.*|\d?[<>].*)$`)
	idleCommands = strings.Fields("fi done } for [ [[ ] ]] test echo printf sleep exit set true false : " +
		"break continue local export date seq expr grep egrep awk jq wc head tail cut tr sort cat")
	lookingCommands = strings.Fields("nc ncat nslookup dig host getent ping pg_isready")
	sendingFlags    = strings.Fields("-X --request -d --data --json -F --form -T --upload-file --post- --method")
	lookingVerbs    = strings.Fields("get wait status describe version ping health cluster-info")
	actingVerbs     = strings.Fields("exec run set put add rm drop upgrade replace sync load restore reset flush")
)

func effectOf(words []string) effect {
	for len(words) > 0 && leadingWord().MatchString(words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return idles
	}
	switch program := path.Base(words[0]); {
	case slices.Contains(idleCommands, program):
		return idles
	case slices.Contains(lookingCommands, program):
		return looks
	case program == "curl" || program == "wget":
		if slices.ContainsFunc(words, func(word string) bool {
			return slices.ContainsFunc(sendingFlags, func(flag string) bool { return strings.HasPrefix(word, flag) })
		}) {
			return acts
		}
		return looks
	}
	return effectOfVerb(words)
}

// effectOfVerb goes by the first word that says anything. What follows it is what is waited for, or changed.
func effectOfVerb(words []string) effect {
	for i, word := range words {
		if i == 0 {
			word = path.Base(word)
		}
		switch {
		case strings.HasPrefix(word, "-") || i > 0 && slices.Contains([]string{"-n", "--namespace"}, words[i-1]):
		case slices.Contains(lookingVerbs, word) || saysCheck(word) && word != "checkout":
			return looks
		case saysChange(word) || slices.Contains(actingVerbs, word):
			return acts
		}
	}
	return unknown
}
