package show

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Lapse words milliseconds in their two largest units.
func Lapse(ms int64) string {
	d := time.Duration(ms) * time.Millisecond
	s := int64(d.Round(time.Second).Seconds())
	switch {
	case d < 10*time.Second:
		return strconv.FormatFloat(d.Round(100*time.Millisecond).Seconds(), 'f', -1, 64) + "s"
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return strings.TrimSuffix(fmt.Sprintf("%dm %ds", s/60, s%60), " 0s")
	case s < 24*3600:
		return strings.TrimSuffix(fmt.Sprintf("%dh %dm", s/3600, s/60%60), " 0m")
	}
	return strings.TrimSuffix(fmt.Sprintf("%dd %dh", s/(24*3600), s/3600%24), " 0h")
}

// Percent says 100% only of the whole.
func Percent(rate float64) string {
	n := math.Round(100 * rate)
	if rate < 1 {
		n = min(n, 99)
	}
	return fmt.Sprintf("%.0f%%", n)
}

// Meter draws a rate from 0 to 1 as a bar.
func Meter(rate float64, width int) string {
	full := min(max(int(math.Round(rate*float64(width))), 0), width)
	return strings.Repeat("█", full) + strings.Repeat("░", width-full)
}

// Amount words a count in three digits, as in 12.3k.
func Amount(n int64) string {
	value, unit := float64(n), ""
	for _, next := range []string{"k", "M", "B"} {
		if value >= 999.5 {
			value, unit = value/1000, next
		}
	}
	if value >= 999.5 {
		return fmt.Sprintf("%.0f%s", value, unit)
	}
	return fmt.Sprintf("%.3g%s", value, unit)
}

// Dollars words a cost, which may be unknown.
func Dollars(usd *float64) string {
	switch {
	case usd == nil:
		return "-"
	case *usd > 0 && *usd < 0.1:
		return fmt.Sprintf("$%.4f", *usd)
	}
	return fmt.Sprintf("$%.2f", *usd)
}
