package volatile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Result is the type of a function's result.
type Result int

// The types of results.
const (
	Text Result = iota
	Number
	Time
	Certificate
)

// Function is the clock or a random function.
type Function struct {
	Result  Result
	IsClock bool
	// IsChance is set if any earlier result of the same call is as good as a new one.
	IsChance bool
	// pinned is a pipeline that makes a fixed result from ".", the list of arguments. It is template text,
	// so that the SDK and a helm executable give the same. Digests rest on it: it must never change.
	pinned string
}

// PinnedBefore is a year after that of the pinned clock, and before any real one.
const PinnedBefore = 2020

const (
	letters     = `repeat (first . | int) "x"`
	uuid        = "11111111-1111-4111-8111-111111111111"
	digest      = `toJson . | sha256sum`
	key         = `printf "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n" (` + digest + `)`
	certificate = `dict "Cert" (printf "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n" (` + digest +
		`)) "Key" (` + key + `) | toJson`
)

// Functions holds them by name. A pinned result changes with the arguments, so that a real change shows.
var Functions = map[string]Function{
	"now": {Result: Time, IsClock: true, pinned: `"2001-02-03T04:05:06Z"`},
	"ago": {IsClock: true, pinned: `"1s"`},

	"randAlphaNum": {IsChance: true, pinned: letters},
	"randAlpha":    {IsChance: true, pinned: letters},
	"randAscii":    {IsChance: true, pinned: letters},
	"randBytes":    {IsChance: true, pinned: letters + ` | b64enc`},
	"randNumeric":  {IsChance: true, pinned: `repeat (first . | int) "1"`},
	"uuidv4":       {IsChance: true, pinned: `"` + uuid + `"`},
	"shuffle":      {pinned: digest + ` | repeat (first . | len) | trunc (first . | len)`},
	// The upper bound is never drawn, so even a narrow range differs from the real render.
	"randInt": {IsChance: true, Result: Number, pinned: `last .`},

	"bcrypt":     {pinned: digest},
	"htpasswd":   {pinned: `printf "%s:%s" (first .) (` + digest + `)`},
	"encryptAES": {pinned: digest},

	"genPrivateKey":            {IsChance: true, pinned: key},
	"genCA":                    {Result: Certificate, pinned: certificate},
	"genCAWithKey":             {Result: Certificate, pinned: certificate},
	"genSelfSignedCert":        {Result: Certificate, pinned: certificate},
	"genSelfSignedCertWithKey": {Result: Certificate, pinned: certificate},
	"genSignedCert":            {Result: Certificate, pinned: certificate},
	"genSignedCertWithKey":     {Result: Certificate, pinned: certificate},
}

// IsFiller reports whether text from a pinned render stands for random letters, digits or a UUID, and for nothing else.
func IsFiller(text string) bool {
	return text == uuid || strings.Trim(text, "xX") == "" || strings.Trim(text, "1") == ""
}

// Definition names the template that stands for a function.
func Definition(function string) string { return "rehook." + function }

// Definitions returns the templates that print the functions' pinned results.
func Definitions() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(Functions)) {
		fmt.Fprintf(&text, "{{ define %q }}{{ %s }}{{ end }}\n", Definition(name), Functions[name].pinned)
	}
	return text.String()
}
