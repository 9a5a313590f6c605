package rules

import (
	"regexp"
	"sync"
)

// lazyPattern keeps a pattern that most runs never need out of the program's start.
func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
