package checkout

import (
	"fmt"
	"os"
	"regexp"
)

// Block returns the code that follows a comment, such as "step: apply", on a page of the manual.
func Block(page, comment string) (string, error) {
	path, err := Path("docs", page)
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	match := regexp.MustCompile("(?s)<!-- " + regexp.QuoteMeta(comment) + " -->\\s*```\\w+\n(.*?)```").
		FindSubmatch(text)
	if match == nil {
		return "", fmt.Errorf("%s has no %s", page, comment)
	}
	return string(match[1]), nil
}
