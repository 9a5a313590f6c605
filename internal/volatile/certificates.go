package volatile

import (
	"crypto/x509"
	"encoding/pem"
	"time"

	"github.com/rehook/rehook/internal/release"
)

// shortestLifetime returns for how many days the certificates in a text are all valid, or 0 if it has none.
func shortestLifetime(text string) (days int) {
	const day = 24 * time.Hour
	for _, certificate := range Certificates(text) {
		if own := int(certificate.NotAfter.Sub(certificate.NotBefore).Round(day) / day); days == 0 || own < days {
			days = own
		}
	}
	return days
}

// Certificates returns those that a text holds, also in base64.
func Certificates(text string) []*x509.Certificate {
	var certificates []*x509.Certificate
	// In a settings file, the lines of a certificate may be indented.
	rest := []byte(indentation().ReplaceAllString(Decoded(text), "\n"))
	for block, rest := pem.Decode(rest); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			certificates = append(certificates, certificate)
		}
	}
	return certificates
}

var indentation = release.Pattern(`\n[ \t]+`)
