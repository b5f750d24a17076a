package hosttest

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

var (
	//go:embed npm/package.json
	packageJSON []byte
	//go:embed npm/package-lock.json
	packageLock []byte
)

// toolsDir is the cache that outlives a checkout.
func toolsDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "prism-tools"), err
}

// install fetches the pinned hosts once per lock file and returns the folder that holds their commands.
func install(ctx context.Context) (string, error) {
	tools, err := toolsDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(packageLock)
	dir := filepath.Join(tools, fmt.Sprintf("hosts-%x", sum[:6]))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	bin := filepath.Join(dir, "bin")
	if _, err := os.Stat(bin); err == nil {
		return bin, nil
	}
	for name, content := range map[string][]byte{"package.json": packageJSON, "package-lock.json": packageLock} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return "", err
		}
	}
	npm := exec.CommandContext(ctx, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	npm.Dir = dir
	if out, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm ci in %s: %w\n%s", dir, err, out)
	}
	return bin, linkCommands(dir, bin)
}

// linkCommands fills bin in one rename, so that its presence means a complete install. It links the native
// programs, which need neither install scripts nor Node.js.
func linkCommands(dir, bin string) error {
	staging, err := os.MkdirTemp(dir, "bin-")
	if err != nil {
		return err
	}
	arch := runtime.GOARCH
	if arch == "amd64" {
		arch = "x64"
	}
	for _, h := range All {
		pattern := filepath.Join(dir, "node_modules", fmt.Sprintf(h.program, arch))
		found, _ := filepath.Glob(pattern)
		if len(found) != 1 {
			return fmt.Errorf("npm installed no %s", pattern)
		}
		if err := os.Symlink(found[0], filepath.Join(staging, h.Name)); err != nil {
			return err
		}
	}
	return os.Rename(staging, bin)
}
