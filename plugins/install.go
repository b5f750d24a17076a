package plugins

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prism/internal/fault"
	"prism/internal/host"
	"prism/internal/userfile"
)

// Installer puts the plugins that this binary generates into one host, for one user.
type Installer struct {
	host *host.Host
	// marketplace is Prism's copy of the packaging, from which hosts load. home is the host's folder.
	marketplace, home string
}

// Receipt records what an install added, so that its undo removes nothing else.
type Receipt struct {
	// Digest names the packaging that was installed.
	Digest  string   `json:"digest"`
	Plugins []string `json:"plugins"`
	// Permission is the rule that was added to the host's settings.
	Permission string `json:"permission,omitempty"`
	// Copies holds the digests of the files copied into the host's folder.
	Copies map[string]string `json:"copies,omitempty"`
}

// NewInstaller prepares for a host. prismHome is the user's Prism folder.
func NewInstaller(h *host.Host, prismHome string) (*Installer, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	home := filepath.Join(user, h.Setup.Home)
	if moved := os.Getenv(h.Setup.HomeVariable); moved != "" {
		home = filepath.Join(moved, h.Setup.HomeSuffix)
	}
	marketplace, err := filepath.Abs(filepath.Join(prismHome, "plugins", h.Name))
	return &Installer{host: h, marketplace: marketplace, home: home}, err
}

func (in *Installer) receiptPath() string { return filepath.Join(in.marketplace, "receipt.json") }

// Installed returns what is installed. It has no plugins if nothing is.
func (in *Installer) Installed() Receipt {
	var receipt Receipt
	if content, err := os.ReadFile(in.receiptPath()); err == nil {
		_ = json.Unmarshal(content, &receipt) // a damaged receipt claims nothing
	}
	return receipt
}

func (in *Installer) files() Files { return packaging([]*host.Host{in.host}) }

// Current reports whether what is installed is what this binary would install.
func (in *Installer) Current() bool { return in.Installed().Digest == lock(in.files()).Aggregate }

// Install adds plugins, and upgrades those that are there. Whatever could refuse is asked before anything changes.
func (in *Installer) Install(ctx context.Context, chosen []Plugin) (Receipt, error) {
	unlock, err := userfile.Lock(in.marketplace)
	if err != nil {
		return Receipt{}, err
	}
	defer unlock()
	setup, files, receipt := in.host.Setup, in.files(), in.Installed()
	registered := len(receipt.Plugins) > 0
	for _, plugin := range chosen {
		receipt.Plugins = append(receipt.Plugins, plugin.Name)
	}
	receipt.Digest, receipt.Plugins = lock(files).Aggregate, slices.Compact(slices.Sorted(slices.Values(receipt.Plugins)))
	if err := in.checkNoOverwrite(&receipt); err != nil {
		return receipt, err
	}
	if _, err := Write(in.marketplace, files); err != nil {
		return receipt, err
	}
	if err := in.run(ctx, setup.Register, ""); err != nil && !registered { // a host may refuse to register twice
		return receipt, err
	}
	for _, plugin := range receipt.Plugins {
		if err := in.run(ctx, setup.Add, plugin); err != nil {
			return receipt, err
		}
	}
	if _, err := in.updateCopies(&receipt); err != nil {
		return receipt, err
	}
	if err := writeFile(in.receiptPath(), encode(receipt)); err != nil {
		return receipt, err
	}
	return receipt, in.editSettings(func(s *settings) {
		s.set(marketplaceKey+".source", encode(words{"source": "directory", "path": in.marketplace}))
		for _, plugin := range chosen {
			s.set(enabledKeyOf(plugin.Name), encode(true))
		}
		if receipt.Permission != "" && s.allowed(receipt.Permission) < 0 {
			s.set(allowKey+".-1", encode(receipt.Permission))
		}
	})
}

// checkNoOverwrite makes sure that the install would overwrite nothing of the user's.
// It notes a permission to be added.
func (in *Installer) checkNoOverwrite(receipt *Receipt) error {
	setup := in.host.Setup
	copies := in.copies(receipt.Plugins)
	for _, name := range copies.paths() {
		if sum := in.digestOf(name); sum != "" && sum != digest(copies[name]) && sum != receipt.Copies[name] {
			return fault.Fail("move that file away, and try again",
				"%s is not as Prism installed it, so nothing was changed", filepath.Join(in.home, name))
		}
	}
	if setup.Settings == "" {
		if len(setup.Add) > 0 && !OnPath(in.host.Name) {
			return fault.Fail("install "+in.host.Title+" and try again", "%s is not on PATH", in.host.Name)
		}
		return nil
	}
	s, err := loadSettings(filepath.Join(in.home, setup.Settings))
	if err != nil {
		return err
	}
	if known := s.get(marketplaceKey); known.Exists() && known.Get("source.path").Str != in.marketplace {
		return fault.Fail(in.host.Name+" plugin marketplace remove "+marketplaceName,
			"%s already has another marketplace named %s", s.path, marketplaceName)
	}
	if s.allowed(setup.Permission) < 0 {
		receipt.Permission = setup.Permission
	}
	return nil
}

func (in *Installer) editSettings(edit func(*settings)) error {
	if in.host.Setup.Settings == "" {
		return nil
	}
	s, err := loadSettings(filepath.Join(in.home, in.host.Setup.Settings))
	if err != nil {
		return err
	}
	edit(s)
	return s.save()
}

// OnPath reports whether a program can be run by its name.
func OnPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// run runs one of the host's own commands. Settings are enough for a host that is used only inside an editor.
func (in *Installer) run(ctx context.Context, command []string, plugin string) error {
	if len(command) == 0 || in.host.Setup.Settings != "" && !OnPath(in.host.Name) {
		return nil
	}
	fill, args := strings.NewReplacer("{marketplace}", in.marketplace, "{plugin}", plugin), make([]string, len(command))
	for i, arg := range command {
		args[i] = fill.Replace(arg)
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.WaitDelay = time.Second
	if said, err := cmd.CombinedOutput(); err != nil {
		return fault.Fail("mend what "+in.host.Title+" reports, and try again",
			"`%s` failed (%w): %s", strings.Join(args, " "), err, strings.TrimSpace(string(said)))
	}
	return nil
}
