package yaml

import (
	"fmt"
	"strings"
	"testing"
)

func TestLimitsAreNamed(t *testing.T) {
	bomb := object("a") + "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	indented, long := object("a"), strings.Repeat("x", 1<<20)
	for i := range maxNesting + 1 {
		indented += strings.Repeat(" ", i) + "a:\n"
	}
	brackets := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, test := range map[string]struct{ text, want string }{
		"input":          {strings.Repeat("#", MaxInputBytes+1), "limit of 64 MiB"},
		"document":       {object("a") + "a: " + strings.Repeat("x", maxDocumentBytes), "limit of 8 MiB"},
		"JSON document":  {jsonObject(strings.Repeat("x", maxDocumentBytes)), "limit of 8 MiB"},
		"documents":      {strings.Repeat("---\n", maxDocuments+1), "limit of 50000 documents"},
		"JSON documents": {strings.Repeat("{}", maxDocuments+2), "limit of 50000 documents"},
		"items of a list": {"apiVersion: v1\nkind: XList\nitems:\n" +
			strings.Repeat("- {}\n", maxDocuments), "limit of 50000 documents"},
		"entries": {strings.Repeat("---\n"+object("a")+"  a: ["+strings.Repeat("x,", maxEntries/4)+"]\n",
			4), "limit of 1000000 keys"},
		"entries of one": {
			object("a") + "  a: [" + strings.Repeat("x,", maxEntriesEach) + "]", "limit of 300000 keys",
		},
		"brackets":      {object("a") + "a: " + brackets(maxNesting+1), "limit of 500 levels"},
		"many brackets": {object("a") + "a: " + brackets(20_000), "limit of 500 levels"},
		"indentation":   {indented, "limit of 500 levels"},
		"dashes":        {object("a") + "a:\n" + strings.Repeat("- ", 3000) + "x", "limit of 500 levels"},
		"deep aliases": {object("a") + "a: &a " + brackets(300) + "\nb: " +
			strings.Replace(brackets(300), "[]", "[*a]", 1), "limit of 500 levels"},
		"alias bomb": {bomb, "aliases expand to more than the limit"},
		"aliases of text": {object("a") + "a: &a " + long + "\nb: [" + strings.Repeat("*a,", 9) +
			"]", "aliases expand to more than the limit"},
		"inherited hook": {"apiVersion: v1\nkind: XList\nmetadata: {annotations: {helm.sh/hook: " + long +
			"}}\nitems:\n" + strings.Repeat("- {}\n", 9), "expand to more than the limit"},
	} {
		t.Run(name, func(t *testing.T) {
			data := []byte(test.text)
			for _, mode := range []Mode{ParseOnDemand, ParseAll} {
				if _, err := Read(mode, Input{Name: "in", Data: data}); err == nil ||
					!strings.Contains(err.Error(), test.want) {
					t.Errorf("got %v, want %s", err, test.want)
				}
			}
		})
	}
}

func TestInputAtTheLimitsIsRead(t *testing.T) {
	head := object("a") + "a: "
	read(t, head+strings.Repeat("x", maxDocumentBytes-len(head)))
	read(t, head+strings.Repeat("[", maxNesting)+strings.Repeat("]", maxNesting))
	read(t, strings.Repeat("---\n", maxDocuments))
}

func TestBodyParsedOnDemandCountsAgainstTheLimit(t *testing.T) {
	s := read(t, object("a")+"a: ["+strings.Repeat("x,", maxEntriesEach)+"]"+"\n---\n")
	if s.Manifests()[0].Get("a"); s.Err() == nil || !strings.Contains(s.Err().Error(), "limit of 300000 keys") {
		t.Errorf("got %v", s.Err())
	}
}
