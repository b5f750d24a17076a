// Package sshkey finds the key with which a person signs an approval.
package sshkey

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"prism/internal/userfile"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// Request says which key is wanted.
type Request struct {
	// Key is a private or public key's file, or a public key itself, as in git's user.signingkey.
	// If it is empty, the first key in ssh-agent that is Allowed is taken.
	Key     string
	Allowed func(ssh.PublicKey) bool
	// Passphrase asks the person to unlock a file.
	Passphrase func(file string) ([]byte, error)
}

// Find returns the key. One that is in ssh-agent works until ctx ends.
func Find(ctx context.Context, request Request) (ssh.Signer, error) {
	if request.Key == "" {
		return fromAgent(ctx, request.Allowed)
	}
	if public, _, _, _, err := ssh.ParseAuthorizedKey([]byte(strings.TrimPrefix(request.Key, "key::"))); err == nil {
		return fromAgent(ctx, matchesKey(public))
	}
	file := request.Key
	if relative, inHome := strings.CutPrefix(file, "~/"); inHome {
		file = filepath.Join(userfile.Home(), relative)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if public, _, _, _, err := ssh.ParseAuthorizedKey(content); err == nil {
		signer, err := fromAgent(ctx, matchesKey(public))
		if request.Key = strings.TrimSuffix(file, ".pub"); err == nil || request.Key == file {
			return signer, err
		}
		return Find(ctx, request) // as ssh-keygen does: the private half lies beside it
	}
	signer, err := ssh.ParsePrivateKey(content)
	locked, isLocked := errors.AsType[*ssh.PassphraseMissingError](err)
	if !isLocked {
		return signer, err
	}
	if locked.PublicKey != nil {
		if signer, err := fromAgent(ctx, matchesKey(locked.PublicKey)); err == nil {
			return signer, nil
		}
	}
	passphrase, err := request.Passphrase(file)
	if err != nil {
		return nil, err
	}
	return ssh.ParsePrivateKeyWithPassphrase(content, passphrase)
}

func matchesKey(wanted ssh.PublicKey) func(ssh.PublicKey) bool {
	return func(key ssh.PublicKey) bool { return bytes.Equal(key.Marshal(), wanted.Marshal()) }
}

func fromAgent(ctx context.Context, wanted func(ssh.PublicKey) bool) (ssh.Signer, error) {
	connection, err := new(net.Dialer).DialContext(ctx, "unix", os.Getenv("SSH_AUTH_SOCK"))
	if err != nil {
		return nil, fmt.Errorf("no ssh-agent is running: %w", err)
	}
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	signers, err := agent.NewClient(connection).Signers()
	for _, signer := range signers {
		if wanted(signer.PublicKey()) {
			return signer, nil
		}
	}
	return nil, errors.Join(errors.New("ssh-agent does not hold the key"), err)
}
