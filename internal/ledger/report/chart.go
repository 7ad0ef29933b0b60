package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	chartDays   = 30
	chartHeight = 3 // lines
)

// eighths are the cells of a column, from empty to full.
var eighths = []rune(" ▁▂▃▄▅▆▇█")

// calendar returns the asks of each day up to the newest, quiet days too.
func (c Counts) calendar() (days []bar) {
	dates := slices.Sorted(maps.Keys(c))
	if len(dates) == 0 {
		return nil
	}
	last, _ := time.Parse(time.DateOnly, dates[len(dates)-1]) // written by the tally
	for back := chartDays - 1; back >= 0; back-- {
		date := last.AddDate(0, 0, -back).Format(time.DateOnly)
		if date >= dates[0] {
			days = append(days, bar{label: date, n: c[date]})
		}
	}
	return days
}

// chart draws a column for each day. A day with any ask shows, however small its share.
func (p *page) chart(days []bar) {
	if len(days) < 2 {
		return
	}
	most := slices.MaxFunc(days, func(a, b bar) int { return a.n - b.n }).n
	p.heading(fmt.Sprintf("Asks by day (UTC), %s to %s", days[0].label, days[len(days)-1].label))
	scale := fmt.Sprint(most)
	margin := strings.Repeat(" ", len(scale))
	for line := chartHeight - 1; line >= 0; line-- {
		var cells strings.Builder
		for _, d := range days {
			height := (d.n*chartHeight*8 + most - 1) / most
			cells.WriteString(" " + string(eighths[min(8, max(0, height-line*8))]))
		}
		fmt.Fprintf(&p.Builder, "  %s │%s\n", scale, p.styled(cyan, strings.TrimRight(cells.String(), " ")))
		scale = margin
	}
	fmt.Fprintf(&p.Builder, "  %*d └%s\n", len(margin), 0, strings.Repeat("──", len(days)))
}
