package plugins

import (
	"context"
	"fmt"
	"os"
	"slices"

	"prism/internal/userfile"
)

// Uninstall removes plugins, and with the last of them all else that Install added. It returns their names, and
// notes on what it had to leave.
func (in *Installer) Uninstall(ctx context.Context, chosen []Plugin) (removed, notes []string, err error) {
	if len(in.Installed().Plugins) == 0 {
		return nil, nil, nil
	}
	unlock, err := userfile.Lock(in.marketplace)
	if err != nil {
		return nil, nil, err
	}
	defer unlock()
	receipt := in.Installed()
	for _, plugin := range chosen {
		if i := slices.Index(receipt.Plugins, plugin.Name); i >= 0 {
			removed, receipt.Plugins = append(removed, plugin.Name), slices.Delete(receipt.Plugins, i, i+1)
		}
	}
	if len(removed) == 0 {
		return nil, nil, nil
	}
	if err := in.editSettings(func(*settings) {}); err != nil {
		return nil, nil, err
	}
	// The person may have removed a plugin in the host already, so a command that fails does not stop the rest.
	try := func(command []string, plugin string) {
		if err := in.run(ctx, command, plugin); err != nil {
			notes = append(notes, err.Error())
		}
	}
	for _, plugin := range removed {
		try(in.host.Setup.Remove, plugin)
	}
	kept, err := in.updateCopies(&receipt)
	if notes = append(notes, kept...); err != nil {
		return removed, notes, err
	}
	last := len(receipt.Plugins) == 0
	if last {
		try(in.host.Setup.Unregister, "")
	}
	if err := in.editSettings(func(s *settings) { removeFromSettings(s, removed, last, receipt.Permission) }); err != nil {
		return removed, notes, err
	}
	if last {
		return removed, notes, os.RemoveAll(in.marketplace)
	}
	return removed, notes, writeFile(in.receiptPath(), encode(receipt))
}

func removeFromSettings(s *settings, plugins []string, last bool, permission string) {
	for _, plugin := range plugins {
		s.remove(enabledKeyOf(plugin))
	}
	if !last {
		return
	}
	s.remove(marketplaceKey)
	if i := s.allowed(permission); i >= 0 {
		s.remove(fmt.Sprintf("%s.%d", allowKey, i))
	}
}
