package memory

import (
	"context"
	"database/sql"
	"math"
	"strconv"
	"time"

	"prism/internal/config"
)

// curve is the confidence model. The store holds only a base and a day, so a score is never stale.
type curve struct{ alpha, halfLifeDays, graceDays, floor, lapse float64 }

func (m *Memory) curve() curve {
	number := m.Settings.Number
	return curve{
		alpha: number(config.ReinforceAlpha), halfLifeDays: 7 * number(config.HalfLife), graceDays: number(config.GraceDays),
		floor: number(config.DecayFloor), lapse: number(config.ArchiveThreshold),
	}
}

// of is an engram's confidence on a day.
func (c curve) of(e Engram, day string) float64 {
	idle := float64(daysBetween(e.LastUsed, day)) - c.graceDays
	if e.Pinned || idle <= 0 || c.halfLifeDays == 0 || e.Base <= c.floor {
		return e.Base
	}
	return rounded(c.floor + (e.Base-c.floor)*math.Exp2(-idle/c.halfLifeDays))
}

// use moves confidence towards 1, once a day and not on the first. It reports whether it did.
func (c curve) use(e *Engram, day string) bool {
	if day <= e.LastUsed {
		return false
	}
	now := c.of(*e, day)
	e.Base, e.LastUsed = rounded(now+float64(c.alpha*(1-now))), day // the conversion stops a fused multiply-add
	return true
}

// rounded rounds to three places by the exact value, which multiplying by 1000 would not keep.
func rounded(score float64) float64 {
	score, _ = strconv.ParseFloat(strconv.FormatFloat(score, 'f', 3, 64), 64)
	return score
}

func parseDay(day string) time.Time {
	parsed, _ := time.Parse(time.DateOnly, day) // days are checked on their way in
	return parsed
}

func daysBetween(first, last string) int {
	return int(parseDay(last).Sub(parseDay(first)).Hours() / 24)
}

func daysAfter(day string, days int) string {
	return parseDay(day).AddDate(0, 0, days).Format(time.DateOnly)
}

// Point is an engram's confidence on one day.
type Point struct {
	Day        string  `json:"day"`
	Confidence float64 `json:"confidence"`
}

// Trend returns an engram's confidence on each day up to today, for a year at most.
func (m *Memory) Trend(ctx context.Context, id string) ([]Point, error) {
	engram, err := m.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	scores, err := read(ctx, m, func(rows *sql.Rows) (p Point, err error) {
		err = rows.Scan(&p.Day, &p.Confidence)
		return p, err
	}, "SELECT day, base FROM scores WHERE engram = ? ORDER BY day", engram.row)
	if len(scores) == 0 {
		return nil, err
	}
	curve, today, trend := m.curve(), m.today(), []Point{}
	var then Engram
	for day := max(scores[0].Day, daysAfter(today, -365)); day <= today; day = daysAfter(day, 1) {
		for ; len(scores) > 0 && scores[0].Day <= day; scores = scores[1:] {
			then = Engram{Base: scores[0].Confidence, LastUsed: scores[0].Day, Pinned: engram.Pinned && len(scores) == 1}
		}
		trend = append(trend, Point{day, curve.of(then, day)})
	}
	return trend, nil
}
