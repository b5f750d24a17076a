package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/prose"
	"prism/internal/skills"
	"prism/plugins"
)

func (a *app) promoteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "promote ID", Short: "Draft a skill from a well-supported engram", Args: cobra.ExactArgs(1), ValidArgsFunction: completeEngram}
	name := cmd.Flags().String("name", "", "the skill's name, if not the first words of the trigger")
	cmd.RunE = a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		m := e.Memory()
		defer m.Close()
		skill, err := skills.Promote(ctx, m, args[0], *name, e.Person(ctx))
		if err != nil {
			return err
		}
		return show(a, skill, "Drafted "+skill.Path+". Read it, then share it: prism skills publish")
	})
	return cmd
}

func (a *app) skillsCommand() *cobra.Command {
	return group("skills", "Validate, publish, find and install team skills",
		a.validateSkillsCommand(), a.publishSkillsCommand(), a.searchSkillsCommand(), a.showSkillCommand(), a.installSkillCommand())
}

func (a *app) validateSkillsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "validate", Short: "Check the skills drafted under _analysis, and list every problem", Args: cobra.NoArgs,
		RunE: a.withEngine(func(_ context.Context, e *engine.Engine, _ []string) error {
			drafts, err := skills.Local(e.Repo.Root)
			if err = cmp.Or(err, skills.Validate(drafts)); err != nil {
				return err
			}
			return show(a, map[string]int{"valid": len(drafts)}, fmt.Sprintf("Skills in %s and %s: %d, all valid.", skills.CodebaseDir, skills.HistoryDir, len(drafts)))
		}),
	}
}

func (a *app) publishSkillsCommand() *cobra.Command {
	var publication skills.Publication
	cmd := &cobra.Command{
		Use: "publish", Short: "Send the drafted skills that have changed to a registry", Args: cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			published, err := skills.Publish(ctx, e.Repo.Root, publication)
			if err != nil {
				return err
			}
			text := fmt.Sprintf("Published to %s: %s\n%s", published.Registry, strings.Join(published.Skills, ", "), strings.Join(published.Where, "\n"))
			if len(published.Skills) == 0 {
				text = "There is no new or changed skill for " + published.Registry + "."
			} else if publication.DryRun {
				text = strings.Replace(text, "Published", "Would publish", 1)
			}
			return show(a, published, text)
		}),
	}
	cmd.Flags().StringVar(&publication.Registry, "registry", "", "the registry, if not the default")
	cmd.Flags().StringVar(&publication.Branch, "branch", "", "in a git registry, a new branch to push to for review")
	cmd.Flags().BoolVar(&publication.All, "all", false, "send the unchanged ones too")
	cmd.Flags().BoolVar(&publication.DryRun, "dry-run", false, "say what would be sent")
	return cmd
}

// catalog loads the skills on offer, and warns of the registries that cannot be reached.
func (a *app) catalog(ctx context.Context) (skills.Catalog, error) {
	catalog, err := skills.Load(ctx, memory.Identify(".").Root)
	for _, warning := range catalog.Warnings {
		err = cmp.Or(err, a.write(a.err, "prism: "+warning))
	}
	return catalog, err
}

func (a *app) searchSkillsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "search [QUESTION...]", Short: "Rank the registries' skills by how their triggers fit a question"}
	limit := cmd.Flags().Int("limit", 20, "the most to show")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		catalog, err := a.catalog(cmd.Context())
		if err = cmp.Or(positive("limit", *limit), err); err != nil {
			return err
		}
		matches := catalog.Rank(strings.Join(args, " "))
		matches = matches[:min(len(matches), *limit)]
		var text strings.Builder
		for _, match := range matches {
			fmt.Fprintf(&text, "%s\n    %s\n", prose.Cell(strings.TrimPrefix(match.Registry+"/"+match.Name, "/")), prose.Cell(match.Description))
			if len(match.Shared) > 0 {
				fmt.Fprintf(&text, "    Fits on: %s\n", strings.Join(match.Shared, ", "))
			}
		}
		none := fmt.Sprintf("None of the %d skills on offer fits. `prism registry list` shows where Prism looked.", len(catalog.Skills))
		return show(a, struct {
			Skills   []skills.Match `json:"skills"`
			Warnings []string       `json:"warnings"`
		}{matches, catalog.Warnings}, cmp.Or(text.String(), none))
	}
	return cmd
}

func (a *app) fetchSkill(ctx context.Context, name string) (skills.Skill, error) {
	catalog, err := a.catalog(ctx)
	if err != nil {
		return skills.Skill{}, err
	}
	return catalog.Fetch(ctx, name)
}

func skillDisplay(skill skills.Skill) string {
	return fmt.Sprintf("%s, by %s, from %s:\n\n%s\n", skill.Name, prose.Cell(skill.Author), cmp.Or(skill.Registry, "this project"), strings.TrimSpace(skill.Content))
}

func installLine(name string, skill skills.Skill) string {
	return "prism skills install " + prose.ShellWord(name) + " --digest " + skill.Digest()
}

func (a *app) showSkillCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show NAME", Short: "Fetch a skill, and print all of it", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			skill, err := a.fetchSkill(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return show(a, struct {
				skills.Skill
				Digest string `json:"digest"`
			}{skill, skill.Digest()}, skillDisplay(skill)+"\nTo install exactly this text: "+installLine(args[0], skill))
		},
	}
}

func (a *app) installSkillCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "install NAME", Short: "Show a skill, ask, and put it where this project's hosts load it", Args: cobra.ExactArgs(1)}
	digest := cmd.Flags().String("digest", "", "install without asking, only if this is the digest that `show` gave")
	cmd.RunE = a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		skill, err := a.fetchSkill(ctx, args[0])
		if err != nil {
			return err
		}
		switch {
		case *digest != "" && !strings.EqualFold(*digest, skill.Digest()):
			return &fault.Refusal{Code: fault.StaleDigest, Message: "the skill is not the one that was shown", Remedy: "prism skills show " + prose.ShellWord(args[0])}
		case *digest == "" && (a.write(a.err, skillDisplay(skill)) != nil || !isTerminal(a.in) || !a.agrees("\nAgents will follow this text. Install it?")):
			return &fault.Refusal{Code: fault.HumanRequired, Message: "not installed: a person must read it, and agree", Remedy: installLine(args[0], skill)}
		}
		var reserved []string
		for _, command := range plugins.Catalog[0].All() {
			reserved = append(reserved, command.Name)
		}
		folders, err := skills.Install(e.Repo.Root, skill, reserved)
		if err != nil {
			return err
		}
		return show(a, map[string][]string{"folders": folders}, "Installed in "+strings.Join(folders, " and ")+". Commit them to share it with this project's team.")
	})
	return cmd
}
