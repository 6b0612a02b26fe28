package main

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A series is the readings of one benchmark in one unit.
type series struct{ name, unit string }

type results struct {
	cpu string
	// names are in the order in which they ran.
	names    []string
	readings map[series][]float64
}

const nanoseconds = "ns/op"

var (
	benchmarkLine = regexp.MustCompile(`^Benchmark(\S+?)(?:-\d+)?\s+\d+\s+(.*)`)
	reading       = regexp.MustCompile(`([\d.]+) (\S+)`)
)

// parse reads the output of go test -bench.
func parse(output string) *results {
	r := &results{readings: map[series][]float64{}}
	for line := range strings.Lines(output) {
		if cpu, ok := strings.CutPrefix(line, "cpu:"); ok {
			r.cpu = strings.TrimSpace(cpu)
		}
		match := benchmarkLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		if !slices.Contains(r.names, match[1]) {
			r.names = append(r.names, match[1])
		}
		for _, pair := range reading.FindAllStringSubmatch(match[2], -1) {
			if value, err := strconv.ParseFloat(pair[1], 64); err == nil {
				key := series{match[1], pair[2]}
				r.readings[key] = append(r.readings[key], value)
			}
		}
	}
	return r
}

func (r *results) median(name, unit string) (float64, bool) {
	values := slices.Sorted(slices.Values(r.readings[series{name, unit}]))
	if len(values) == 0 {
		return 0, false
	}
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2, true
}

func (r *results) cell(name, unit, format string) string {
	if value, ok := r.median(name, unit); ok {
		return fmt.Sprintf(format, value)
	}
	return ""
}

func (r *results) markdown(ratios []ratio) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Medians of %d interleaved rounds on %s, %d cores, %s %s/%s.\n\n",
		len(r.readings[series{r.names[0], nanoseconds}]), cmp.Or(r.cpu, "an unknown CPU"), runtime.NumCPU(), runtime.Version(), runtime.GOOS, runtime.GOARCH)

	out.WriteString("| Time of | Over time of | Ratio | Target |\n|---|---|--:|---|\n")
	for _, row := range ratios {
		out.WriteString(r.rows(row))
	}

	out.WriteString("\n| Benchmark | ns | Allocations | Bytes saved |\n|---|--:|--:|--:|\n")
	for _, name := range r.names {
		fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", name,
			r.cell(name, nanoseconds, "%.2f"), r.cell(name, "allocs/op", "%.3g"), r.cell(name, "bytes", "%.0f"))
	}
	return out.String()
}

// rows returns the lines of the table for a ratio.
func (r *results) rows(pattern ratio) (lines string) {
	before, after, wild := strings.Cut(pattern.over, "*")
	product, count := 1.0, 0
	for _, name := range r.names {
		if fits, _ := path.Match(pattern.over, name); !fits {
			continue
		}
		row := pattern
		row.over, row.under = name, strings.Replace(pattern.under, "*", strings.TrimSuffix(strings.TrimPrefix(name, before), after), 1)
		over, hasOver := r.median(row.over, nanoseconds)
		under, hasUnder := r.median(row.under, nanoseconds)
		if hasOver && hasUnder {
			lines, product, count = lines+row.line(over/under), product*over/under, count+1
		}
	}
	if wild && count > 0 {
		mean := ratio{over: "Geometric mean: `" + pattern.over + "`", under: "`" + pattern.under + "`", atLeast: pattern.meanAtLeast}
		lines += mean.line(math.Pow(product, 1/float64(count)))
	}
	return lines
}

func (r ratio) line(value float64) string {
	return fmt.Sprintf("| %s | %s | %.2f | %s |\n", r.over, r.under, value, r.target(value))
}

func (r ratio) target(value float64) string {
	var text string
	var met bool
	switch {
	case r.atLeast > 0:
		text, met = fmt.Sprint("at least ", r.atLeast), value >= r.atLeast
	case r.atMost > 0:
		text, met = fmt.Sprint("at most ", r.atMost), value <= r.atMost
	default:
		return ""
	}
	if !met {
		text += ": **missed**"
	}
	return text
}
