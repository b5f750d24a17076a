package record

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"prism/approval"
	"prism/internal/fault"
)

// FormatVersion is the version of Record that this build writes. It reads the earlier ones too.
const FormatVersion = 2

// Decode reads an issue's record in the current format. An issue that has none gets an empty one.
func Decode(issue Issue) (Record, *fault.Refusal) {
	if len(issue.State) == 0 {
		return Record{Version: FormatVersion}, nil
	}
	var r Record
	// A field of an unknown type fails by itself, so the version is known whatever a newer format holds.
	err := json.Unmarshal(issue.State, &r)
	switch {
	case r.Version > FormatVersion:
		return Record{}, fault.Refuse(fault.NewerFormat, "upgrade Prism, then run the command again",
			"%s was written in format %d, and this Prism reads format %d", issue.ID, r.Version, FormatVersion)
	case err != nil || r.Version < 1:
		return r, Damaged(issue.ID)
	case r.Version == 1:
		r.fromFormat1(issue)
	}
	return r, nil
}

// Damaged refuses an item whose record makes no sense.
func Damaged(id string) *fault.Refusal {
	return fault.Refuse(fault.DamagedState, "bd update "+id+" --unset-metadata prism",
		"the Prism metadata of %s is not readable; without it, the item is adopted afresh at its phase", id)
}

// Encode cannot fail: a Record holds nothing that JSON lacks.
func (r *Record) Encode() json.RawMessage {
	data, _ := json.Marshal(r)
	return data
}

// Fingerprint is a short hash, for noticing changes that nobody is trying to hide.
func Fingerprint(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil))[:12]
}

// TextHash is the Fingerprint of a text, whatever its line ends.
func TextHash(text string) string { return Fingerprint(approval.Normalize(text)) }
