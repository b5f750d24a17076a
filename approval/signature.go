package approval

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

// Namespace keeps a signature made for another purpose, such as a commit, from counting as an approval.
const Namespace = "prism"

// Statement is the text that a person signs. The time makes each approval a different one.
func (g *Grant) Statement(item string) string {
	at := g.At.UTC().Format(time.RFC3339Nano)
	return fmt.Sprintf("I approve the Prism plan of %s\nsha256 %s\nat %s\n", item, g.Sum, at)
}

// Sign gives the grant a signature that `ssh-keygen -Y verify` accepts.
func (g *Grant) Sign(item string, signer ssh.Signer) error {
	signature, err := sshsig.Sign(strings.NewReader(g.Statement(item)), signer, sshsig.HashSHA512, Namespace)
	if err != nil {
		return fmt.Errorf("sign the plan: %w", err)
	}
	g.Channel, g.Evidence, g.Signature = Signed, ssh.FingerprintSHA256(signer.PublicKey()), string(sshsig.Armor(signature))
	return nil
}

// Signers is the text of an allowed-signers file, as ssh-keygen(1) describes it.
type Signers string

// Verify returns who signed a plan, if the grant is for that plan and its key is allowed at this time.
func (s Signers) Verify(plan Plan, grant Grant, now time.Time) (principal string, err error) {
	if !grant.Covers(plan) {
		return "", errors.New("the plan is not the one that was approved")
	}
	signature, err := sshsig.Unarmor([]byte(grant.Signature))
	if err != nil {
		return "", errors.New("the approval is not signed")
	}
	statement := strings.NewReader(grant.Statement(plan.Item))
	if sshsig.Verify(statement, signature, signature.PublicKey, signature.HashAlgorithm, Namespace) != nil {
		return "", errors.New("the signature is not for this plan")
	}
	if principal = s.Principal(signature.PublicKey, now); principal == "" {
		return "", fmt.Errorf("the key %s is not an allowed signer", ssh.FingerprintSHA256(signature.PublicKey))
	}
	return principal, nil
}

// Principal names the owner of a key that may approve at this time, or is empty.
func (s Signers) Principal(key ssh.PublicKey, now time.Time) string {
	for line := range strings.Lines(string(s)) {
		fields := strings.Fields(line)
		if len(fields) < 3 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		allowed, _, options, _, err := ssh.ParseAuthorizedKey([]byte(strings.Join(fields[1:], " ")))
		if err == nil && bytes.Equal(allowed.Marshal(), key.Marshal()) &&
			!slices.ContainsFunc(options, func(option string) bool { return !permits(option, now) }) {
			return strings.Trim(fields[0], `"`)
		}
	}
	return ""
}

// permits fails closed: an option that it does not know, such as cert-authority, allows nothing.
func permits(option string, now time.Time) bool {
	name, value, _ := strings.Cut(option, "=")
	value = strings.Trim(value, `"`)
	switch strings.ToLower(name) {
	case "namespaces":
		matched := false
		for pattern := range strings.SplitSeq(value, ",") {
			pattern, negated := strings.CutPrefix(pattern, "!")
			if match, _ := path.Match(pattern, Namespace); match && negated {
				return false
			} else if match {
				matched = true
			}
		}
		return matched
	case "valid-after":
		limit, err := parseTimestamp(value)
		return err == nil && !now.Before(limit)
	case "valid-before":
		limit, err := parseTimestamp(value)
		return err == nil && !now.After(limit)
	default:
		return false
	}
}

// parseTimestamp reads YYYYMMDD[HHMM[SS]], in local time unless it ends in Z.
func parseTimestamp(value string) (time.Time, error) {
	const layout = "20060102150405"
	zone := time.Local
	value, utc := strings.CutSuffix(value, "Z")
	if utc {
		zone = time.UTC
	}
	return time.ParseInLocation(layout[:min(len(layout), max(len(value), len("YYYYMMDD")))], value, zone)
}
