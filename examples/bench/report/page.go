package main

import (
	"bytes"
	"embed"
	"math"
	"runtime"
	"strconv"
	"strings"
	"text/template"
)

//go:embed *.tmpl
var pages embed.FS

// render returns the files of docs by name. It fails if a figure was not measured.
func render(r *results) (map[string][]byte, error) {
	set, err := template.New("").Funcs(template.FuncMap{
		"ns":       func(name string) (float64, error) { return r.median(name, nanoseconds) },
		"reported": r.median,
		"ratio":    r.ratio,
		"matching": r.matching,
		"figure":   figure,
		"duration": duration,
		"atLeast":  func(target, value float64) string { return judged(value, value >= target) },
		"atMost":   func(target, value float64) string { return judged(value, value <= target) },
		"words":    strings.Fields,
		"over":     func(a, b float64) float64 { return a / b },
		"log10":    math.Log10,
		// scale returns from + step*n, for a place in the chart.
		"scale": func(from, step, n float64) float64 { return math.Round(from + step*n) },
		"float": func(n int) float64 { return float64(n) },
	}).ParseFS(pages, "*.tmpl")
	if err != nil {
		return nil, err
	}
	machine := struct {
		CPU, Peer, Go, OS, Arch string
		Cores                   int
	}{r.cpu, r.peer, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU()}
	files := map[string][]byte{}
	for _, name := range []string{"performance.md", "performance.svg"} {
		var out bytes.Buffer
		if err := set.ExecuteTemplate(&out, name+".tmpl", machine); err != nil {
			return nil, err
		}
		files[name] = out.Bytes()
	}
	return files, nil
}

// figure keeps about as many digits as a noisy machine can give.
func figure(value float64) string {
	decimals := 0
	switch {
	case value < 2.995:
		decimals = 2
	case value < 19.95:
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

func duration(ns float64) string {
	for _, unit := range []string{" ns", " µs", " ms"} {
		if ns < 999.5 {
			return figure(ns) + unit
		}
		ns /= 1000
	}
	return figure(ns) + " s"
}

// judged marks a figure that misses its target.
func judged(value float64, met bool) string {
	if met {
		return figure(value)
	}
	return "**" + figure(value) + "**"
}
