package term

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"prism/internal/prose"
)

// Columns aligns rows of cells.
func Columns(rows [][]string) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // a strings.Builder takes everything
	return padding().ReplaceAllString(out.String(), "")
}

var padding = prose.Pattern(`(?m) +$`)

// Table lays out a header and its rows, or gives a text if there are none.
func Table(rows [][]string, none string) string {
	if len(rows) == 1 {
		return none
	}
	return Columns(rows)
}
