package testkit

import (
	"crypto/ed25519"
	"encoding/pem"
	"path/filepath"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
)

// Key is an SSH key in the scratch home.
type Key struct {
	Private ed25519.PrivateKey
	// File holds the private key, and Line is its entry for allowed_signers.
	File, Line string
}

// NewKey makes a key for NAME@example.com. The passphrase may be empty.
func (p *Project) NewKey(name, passphrase string) Key {
	_, private, err := ed25519.GenerateKey(nil)
	require.NoError(p.T, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	if passphrase != "" {
		block, err = ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte(passphrase))
	}
	require.NoError(p.T, err)
	public, err := ssh.NewPublicKey(private.Public())
	require.NoError(p.T, err)
	key := Key{private, filepath.Join(p.Home, name), name + "@example.com " + string(ssh.MarshalAuthorizedKey(public))}
	p.Write(key.File, string(pem.EncodeToMemory(block)))
	p.Write(key.File+".pub", string(ssh.MarshalAuthorizedKey(public)))
	return key
}
