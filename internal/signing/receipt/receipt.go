// Package receipt owns the files that are committed with a signed Story, so that a clone with no
// Beads data can see what was approved and what was changed.
package receipt

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"prism/approval"
	"prism/lifecycle/change"
)

// The place of receipts in a project, and the files of one.
const (
	Folder        = ".prism/receipts"
	MainFile      = "receipt.yaml"
	StatementFile = "approval.txt"
	SignatureFile = "approval.txt.sig"

	format   = 1
	maxBytes = 16 << 20
)

// Receipt is the content of MainFile. The signature covers Plan and the approval's time, and nothing else.
type Receipt struct {
	Format   int           `yaml:"format"`
	Plan     approval.Plan `yaml:"plan"`
	Approval Approval      `yaml:"approval"`
	Results  []string      `yaml:"results"`
	// Rounds has one entry for the Story, and one more for each time that it was reopened.
	Rounds []Round `yaml:"changes"`
}

// Approval is who signed, and when.
type Approval struct {
	By string    `yaml:"by"`
	At time.Time `yaml:"at"`
}

// Round is the changes that one verdict covered.
type Round struct {
	Since time.Time `yaml:"since"`
	Files []File    `yaml:"files"`
}

// File is the change to one path. Before and After are git's mode and object, or empty for no file.
type File struct {
	Path   string `yaml:"path"`
	Before string `yaml:"before,omitempty"`
	After  string `yaml:"after,omitempty"`
	Lines  Lines  `yaml:"lines"`
}

// FolderName is the receipt's folder. It differs for each approval, so one that is used again is noticed.
func FolderName(item string, grant approval.Grant) string {
	sum := sha256.Sum256([]byte(grant.Statement(item)))
	return fmt.Sprintf("%s-%x", item, sum[:6])
}

// Files renders the receipt of an order. earlier is its MainFile from before the Story was reopened, if any.
func Files(order change.CommitOrder, changed []File, earlier []byte) (map[string][]byte, error) {
	receipt := Receipt{
		Format: format, Plan: order.Plan, Approval: Approval{order.Grant.By, order.Grant.At}, Results: order.Results,
	}
	if before, err := parse(earlier); err == nil {
		receipt.Rounds = slices.DeleteFunc(before.Rounds,
			func(round Round) bool { return round.Since.Equal(order.Scope.Base.At) })
	}
	receipt.Rounds = append(receipt.Rounds, Round{Since: order.Scope.Base.At, Files: changed})
	var main bytes.Buffer
	encoder := yaml.NewEncoder(&main)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(receipt), encoder.Close())
	return map[string][]byte{
		MainFile:      main.Bytes(),
		StatementFile: []byte(order.Grant.Statement(order.Plan.Item)),
		SignatureFile: []byte(order.Grant.Signature),
	}, err
}

func parse(main []byte) (Receipt, error) {
	var receipt Receipt
	if len(main) > maxBytes {
		return receipt, fmt.Errorf("it is larger than %d MiB", maxBytes>>20)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(main))
	decoder.KnownFields(true)
	err := decoder.Decode(&receipt)
	if receipt.Format > format {
		return receipt, fmt.Errorf("it is in format %d: upgrade Prism", receipt.Format)
	}
	return receipt, err
}

// Verify reads the receipt in a folder, and holds it to its signature. The signer's name comes from signers.
func Verify(name string, files map[string][]byte, signers approval.Signers, now time.Time) (Receipt, error) {
	receipt, err := parse(files[MainFile])
	if err != nil {
		return receipt, fmt.Errorf("it cannot be read: %w", err)
	}
	grant := approval.Grant{Sum: receipt.Plan.Sum(), At: receipt.Approval.At, Signature: string(files[SignatureFile])}
	if receipt.Approval.By, err = signers.Verify(receipt.Plan, grant, now); err != nil {
		return receipt, err
	}
	if approval.Normalize(string(files[StatementFile])) != strings.TrimSpace(grant.Statement(receipt.Plan.Item)) {
		return receipt, errors.New(StatementFile + " is not what was signed")
	}
	if name != FolderName(receipt.Plan.Item, grant) {
		return receipt, errors.New("it is a copy of " + FolderName(receipt.Plan.Item, grant))
	}
	return receipt, nil
}
