package main

import (
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A series is the readings of one benchmark in one unit.
type series struct{ name, unit string }

// In results a benchmark is named after its package too: lexers.Lex/logs/Fill.
type results struct {
	cpu string
	// peer is the version of the lexers' peer.
	peer string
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
	var pkg string
	for line := range strings.Lines(output) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
		case "cpu":
			r.cpu = value
		case "peer":
			r.peer = value
		case "pkg":
			pkg = path.Base(value)
		}
		match := benchmarkLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		name := pkg + "." + match[1]
		if !slices.Contains(r.names, name) {
			r.names = append(r.names, name)
		}
		for _, pair := range reading.FindAllStringSubmatch(match[2], -1) {
			if value, err := strconv.ParseFloat(pair[1], 64); err == nil {
				key := series{name, pair[2]}
				r.readings[key] = append(r.readings[key], value)
			}
		}
	}
	return r
}

// rounds returns one reading for each round.
func (r *results) rounds(name, unit string) ([]float64, error) {
	values := r.readings[series{name, unit}]
	if len(values) == 0 {
		return nil, fmt.Errorf("no benchmark %s reported %s", name, unit)
	}
	return values, nil
}

func (r *results) median(name, unit string) (float64, error) {
	values, err := r.rounds(name, unit)
	if err != nil {
		return 0, err
	}
	return middle(values), nil
}

func middle(values []float64) float64 {
	values = slices.Sorted(slices.Values(values))
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// matching returns what the one * of a pattern stands for in each benchmark that fits.
func (r *results) matching(pattern string) (parts []string) {
	before, after, _ := strings.Cut(pattern, "*")
	for _, name := range r.names {
		if fits, _ := path.Match(pattern, name); fits {
			parts = append(parts, strings.TrimSuffix(strings.TrimPrefix(name, before), after))
		}
	}
	return parts
}

// ratio returns the time of one benchmark over that of another in the same round, since
// the machine's speed drifts between rounds, and of those the median. With a * in both
// names, it is the geometric mean of the pairs that fit.
func (r *results) ratio(over, under string) (float64, error) {
	parts := []string{""}
	if strings.Contains(over, "*") {
		if parts = r.matching(over); parts == nil {
			return 0, fmt.Errorf("no benchmark fits %s", over)
		}
	}
	product := 1.0
	for _, part := range parts {
		a, err := r.rounds(strings.Replace(over, "*", part, 1), nanoseconds)
		if err != nil {
			return 0, err
		}
		b, err := r.rounds(strings.Replace(under, "*", part, 1), nanoseconds)
		if err != nil {
			return 0, err
		}
		ratios := make([]float64, min(len(a), len(b)))
		for round := range ratios {
			ratios[round] = a[round] / b[round]
		}
		product *= middle(ratios)
	}
	return math.Pow(product, 1/float64(len(parts))), nil
}

// table lists every median.
func (r *results) table() string {
	var out strings.Builder
	for _, name := range r.names {
		ns, _ := r.median(name, nanoseconds)
		allocations, _ := r.median(name, "allocs/op")
		fmt.Fprintf(&out, "%-60s %14.2f ns %8.3g allocations\n", name, ns, allocations)
	}
	return out.String()
}
