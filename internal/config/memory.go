package config

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

// The memory's settings. They are all the user's, since a cloned repository must not decide what is recorded or spent.
var (
	AgentBackend = Key{Name: "agent_backend", Scope: User, Default: []string{"auto"},
		Help: "The worker that extracts engrams. With `auto`, the host whose work is being read."}
	FastModel = Key{Name: "fast_model", Scope: User,
		Help: "The model that proposes engrams, if not the worker's own choice."}
	StrongModel = Key{Name: "strong_model", Scope: User,
		Help: "The model that judges them, likewise."}
	ExtractThreshold = numeric("extract_threshold", "15", 1e4,
		"New observations that start an extraction in the background. 0 means never.")
	ReviewInterval = numeric("review_interval", "5", 1e4,
		"New observations that a session needs to be reviewed. 0 means never.")
	ReviewCooldown = numeric("review_cooldown_seconds", "1800", 1e9, "The least time between two reviews of a session.")
	Retention      = numeric("observation_retention_seconds", "2592000", 1e9,
		"How long a captured observation is kept once extracted.")
	ReinforceAlpha   = numeric("reinforce_alpha", "0.15", 1, "The share of the way to 1 that a use adds to confidence.")
	HalfLife         = numeric("decay_half_life_weeks", "4", 1e4, "The half-life of unused confidence. 0 means no decay.")
	GraceDays        = numeric("decay_grace_days", "3", 1e4, "Idle days before confidence decays.")
	DecayFloor       = numeric("decay_floor", "0.1", 1, "The confidence that decay tends to.")
	ArchiveThreshold = numeric("archive_threshold", "0.2", 1, "The confidence below which an engram lapses.")
	PublishMinimum   = numeric("publish_min_confidence", "0.7", 1, "The confidence that `promote` needs.")
	PublishEvidence  = numeric("publish_min_evidence", "3", 1e4, "The evidence that `promote` needs.")
	ScrubPatterns    = Key{Name: "scrub_patterns", Scope: User, List: true, Valid: validExpression,
		Help: "Regular expressions for more secrets to remove."}
	BlockPatterns = Key{Name: "block_patterns", Scope: User, List: true, Valid: validExpression,
		Help: "Regular expressions for more text that is never stored."}
)

var memoryKeys = []Key{
	AgentBackend, FastModel, StrongModel, ExtractThreshold, ReviewInterval, ReviewCooldown,
	Retention, ReinforceAlpha, HalfLife,
	GraceDays, DecayFloor, ArchiveThreshold, PublishMinimum, PublishEvidence, ScrubPatterns, BlockPatterns,
}

func numeric(name, value string, most float64, help string) Key {
	return Key{Name: name, Scope: User, Default: []string{value}, Help: help, Valid: func(text string) error {
		if number, err := strconv.ParseFloat(text, 64); err == nil && number >= 0 && number <= most {
			return nil
		}
		return fmt.Errorf("must be a number from 0 to %.0f, not %q", most, text)
	}}
}

func validExpression(text string) error {
	expression, err := regexp.Compile(text)
	if err == nil && expression.MatchString("") {
		err = errors.New("it matches every text")
	}
	if err != nil {
		return fmt.Errorf("cannot use %q: %w", text, err)
	}
	return nil
}
