package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/crypto/ssh"

	"prism/approval"
	"prism/internal/config"
	"prism/internal/confined"
	"prism/internal/fault"
	"prism/internal/signing/audit"
	"prism/internal/signing/sshkey"
	"prism/lifecycle"
	"prism/lifecycle/view"
)

func (e *Engine) signersFile() string { return filepath.Join(e.Project, config.SignersFile) }

func (e *Engine) signers() (approval.Signers, error) {
	content, err := confined.ReadFile(e.Project, config.SignersFile)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	return config.ParseSigners(content)
}

func (f *facts) Trusts(plan approval.Plan, grant approval.Grant) bool {
	trusted, known := f.trusted[grant]
	if !known {
		trusted = (!f.Config.Signed() || f.wellSigned(plan, grant)) && !f.cameWithRepository(plan.Item, grant)
		f.trusted[grant] = trusted
	}
	return trusted
}

func (f *facts) wellSigned(plan approval.Plan, grant approval.Grant) bool {
	signers, err := f.signers()
	f.fail(err)
	_, err = signers.Verify(plan, grant, time.Now())
	return err == nil
}

// policyStamp changes whenever Trusts might.
func (e *Engine) policyStamp() string {
	return stamp(config.File(config.Project, e.Project)) + stamp(e.signersFile())
}

// ApproveSigned is Approve with a signature. Without a key in the request it takes git's, or else ssh-agent's.
func (e *Engine) ApproveSigned(ctx context.Context, id, digest string, key sshkey.Request) (view.Step, error) {
	if err := RequirePerson("prism approve " + id + " --sign"); err != nil {
		return view.Step{}, err
	}
	signers, err := e.signers()
	if err != nil {
		return view.Step{}, err
	}
	if key.Key == "" && e.Repo.Config(ctx, "gpg.format") == "ssh" {
		key.Key = e.Repo.Config(ctx, "user.signingkey")
	}
	key.Allowed = func(public ssh.PublicKey) bool { return signers.Principal(public, time.Now()) != "" }
	signer, err := sshkey.Find(ctx, key)
	if err != nil {
		return view.Step{}, &fault.Failure{Err: err, Remedy: "prism approve " + id + " --sign --key FILE"}
	}
	grant := approval.Grant{By: signers.Principal(signer.PublicKey(), time.Now()), At: time.Now().UTC()}
	if grant.By == "" {
		return view.Step{}, &fault.Refusal{
			Code: fault.HumanRequired, Message: "the key " + ssh.FingerprintSHA256(signer.PublicKey()) + " is not in " +
				config.SignersFile,
			Remedy: "use a key that is, or add this line to that file: NAME " +
				approval.Normalize(string(ssh.MarshalAuthorizedKey(signer.PublicKey()))),
		}
	}
	err = e.Inspect(ctx, id, func(q lifecycle.Query) error {
		plan, refusal := q.PlanNamed(digest)
		if refusal != nil {
			return refusal
		}
		grant.Sum = plan.Sum()
		return grant.Sign(plan.Item, signer)
	})
	if err != nil {
		return view.Step{}, err
	}
	return e.Approve(ctx, id, digest, grant)
}

// Audit checks a range of commits against its receipts. It reads no settings but those of the range's base.
func Audit(ctx context.Context, dir, commits string) (audit.Result, error) {
	e, err := locate(dir, false)
	if err != nil {
		return audit.Result{}, err
	}
	return audit.Run(ctx, e.Repo, commits)
}
