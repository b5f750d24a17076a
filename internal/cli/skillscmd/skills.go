package skillscmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"prism/internal/cli/command"
	"prism/internal/cli/memorycmd"
	"prism/internal/cli/term"
	"prism/internal/engine"
	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/prose"
	"prism/internal/skills"
	"prism/plugins"
)

func promoteCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "promote ID", Short: "Draft a skill from a well-supported engram",
		Args: cobra.ExactArgs(1), ValidArgsFunction: memorycmd.CompleteEngram,
	}
	name := cmd.Flags().String("name", "", "the skill's name, if not the first words of the trigger")
	cmd.RunE = env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		m := e.Memory()
		defer m.Close()
		skill, err := skills.Promote(ctx, m, args[0], *name, e.Person(ctx))
		if err != nil {
			return err
		}
		return command.Show(env, skill, "Drafted "+skill.Path+". Read it, then share it: prism skills publish")
	})
	return cmd
}

func skillsCommand(env *command.Env) *cobra.Command {
	return command.Group("skills", "Validate, publish, find and install team skills",
		validateSkillsCommand(env), publishSkillsCommand(env), searchSkillsCommand(env),
		showSkillCommand(env), installSkillCommand(env))
}

func validateSkillsCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use: "validate", Short: "Check the skills drafted under _analysis, and list every problem", Args: cobra.NoArgs,
		RunE: env.WithEngine(func(_ context.Context, e *engine.Engine, _ []string) error {
			drafts, err := skills.Local(e.Repo.Root)
			if err = cmp.Or(err, skills.Validate(drafts)); err != nil {
				return err
			}
			text := fmt.Sprintf("Skills in %s and %s: %d, all valid.",
				skills.CodebaseDir, skills.HistoryDir, len(drafts))
			return command.Show(env, map[string]int{"valid": len(drafts)}, text)
		}),
	}
}

func publishSkillsCommand(env *command.Env) *cobra.Command {
	var publication skills.Publication
	cmd := &cobra.Command{
		Use: "publish", Short: "Send the drafted skills that have changed to a registry", Args: cobra.NoArgs,
		RunE: env.WithEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			published, err := skills.Publish(ctx, e.Repo.Root, publication)
			if err != nil {
				return err
			}
			text := fmt.Sprintf("Published to %s: %s\n%s",
				published.Registry, strings.Join(published.Skills, ", "), strings.Join(published.Where, "\n"))
			if len(published.Skills) == 0 {
				text = "There is no new or changed skill for " + published.Registry + "."
			} else if publication.DryRun {
				text = strings.Replace(text, "Published", "Would publish", 1)
			}
			return command.Show(env, published, text)
		}),
	}
	cmd.Flags().StringVar(&publication.Registry, "registry", "", "the registry, if not the default")
	cmd.Flags().StringVar(&publication.Branch, "branch", "", "in a git registry, a new branch to push to for review")
	cmd.Flags().BoolVar(&publication.All, "all", false, "send the unchanged ones too")
	cmd.Flags().BoolVar(&publication.DryRun, "dry-run", false, "say what would be sent")
	return cmd
}

// catalog loads the skills on offer, and warns of the registries that cannot be reached.
func loadCatalog(ctx context.Context, env *command.Env) (skills.Catalog, error) {
	catalog, err := skills.Load(ctx, memory.Identify(".").Root)
	for _, warning := range catalog.Warnings {
		err = cmp.Or(err, env.Write(env.Err, "prism: "+warning))
	}
	return catalog, err
}

func searchSkillsCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "search [QUESTION...]", Short: "Rank the registries' skills by how their triggers fit a question",
	}
	limit := cmd.Flags().Int("limit", 20, "the most to show")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		catalog, err := loadCatalog(cmd.Context(), env)
		if err = cmp.Or(command.Positive("limit", *limit), err); err != nil {
			return err
		}
		matches := catalog.Rank(strings.Join(args, " "))
		matches = matches[:min(len(matches), *limit)]
		var text strings.Builder
		for _, match := range matches {
			name := strings.TrimPrefix(match.Registry+"/"+match.Name, "/")
			fmt.Fprintf(&text, "%s\n    %s\n", prose.Cell(name), prose.Cell(match.Description))
			if len(match.Shared) > 0 {
				fmt.Fprintf(&text, "    Fits on: %s\n", strings.Join(match.Shared, ", "))
			}
		}
		none := fmt.Sprintf("None of the %d skills on offer fits. `prism registry list` shows where Prism looked.",
			len(catalog.Skills))
		return command.Show(env, struct {
			Skills   []skills.Match `json:"skills"`
			Warnings []string       `json:"warnings"`
		}{matches, catalog.Warnings}, cmp.Or(text.String(), none))
	}
	return cmd
}

func fetchSkill(ctx context.Context, env *command.Env, name string) (skills.Skill, error) {
	catalog, err := loadCatalog(ctx, env)
	if err != nil {
		return skills.Skill{}, err
	}
	return catalog.Fetch(ctx, name)
}

func skillDisplay(skill skills.Skill) string {
	return fmt.Sprintf("%s, by %s, from %s:\n\n%s\n",
		skill.Name, prose.Cell(skill.Author), cmp.Or(skill.Registry, "this project"), skill.Text())
}

func installLine(name string, skill skills.Skill) string {
	return "prism skills install " + prose.ShellWord(name) + " --digest " + skill.Digest()
}

func showSkillCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use: "show NAME", Short: "Fetch a skill, and print all of it", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			skill, err := fetchSkill(cmd.Context(), env, args[0])
			if err != nil {
				return err
			}
			return command.Show(env, struct {
				skills.Skill
				Digest string `json:"digest"`
			}{skill, skill.Digest()}, skillDisplay(skill)+"\nTo install exactly this text: "+installLine(args[0], skill))
		},
	}
}

func installSkillCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "install NAME", Short: "Show a skill, ask, and put it where this project's hosts load it",
		Args: cobra.ExactArgs(1),
	}
	digest := cmd.Flags().String("digest", "", "install without asking, only if this is the digest that `show` gave")
	cmd.RunE = env.WithEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
		skill, err := fetchSkill(ctx, env, args[0])
		if err != nil {
			return err
		}
		switch {
		case *digest != "" && !strings.EqualFold(*digest, skill.Digest()):
			return &fault.Refusal{
				Code:    fault.StaleDigest,
				Message: "the skill is not the one that was shown",
				Remedy:  "prism skills show " + prose.ShellWord(args[0]),
			}
		case *digest == "" && !personAccepts(env, skill):
			return &fault.Refusal{
				Code:    fault.HumanRequired,
				Message: "not installed: a person must read it, and agree",
				Remedy:  installLine(args[0], skill),
			}
		}
		var reserved []string
		for _, own := range plugins.Catalog[0].All() {
			reserved = append(reserved, own.Name)
		}
		folders, err := skills.Install(e.Repo.Root, skill, reserved)
		if err != nil {
			return err
		}
		text := "Installed in " + strings.Join(folders, " and ") + ". Commit them to share it with this project's team."
		return command.Show(env, map[string][]string{"folders": folders}, text)
	})
	return cmd
}

// personAccepts shows a skill, and asks whether to install it if there is a terminal to ask on.
func personAccepts(env *command.Env, skill skills.Skill) bool {
	return env.Write(env.Err, skillDisplay(skill)) == nil && term.IsTerminal(env.In) &&
		term.Confirm(env.In, env.Err, "\nAgents will follow this text. Install it?")
}
