package spec

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/duffgen/duffgen/spec/diag"
)

// Preempt says where a function spends fuel.
type Preempt int

// The values of preempt and callees.
const (
	// Steady is a generator without preempt.
	Steady Preempt = iota
	// Manual spends only in consume.
	Manual
	// Loops also spends a unit for each pass of a loop, and each goto.
	Loops
	// Calls also spends one for each call, and each return.
	Calls
	// Opaque is a callee that runs to completion, as plain Go.
	Opaque
)

var preemptNames = []string{Steady: "", Manual: "manual", Loops: "loops", Calls: "calls", Opaque: "opaque"}

func (p Preempt) String() string { return preemptNames[p] }

// Fuelled reports whether code runs on fuel.
func (p Preempt) Fuelled() bool { return p != Steady && p != Opaque }

// A Callee is one entry of callees.
type Callee struct {
	Name    Text
	Preempt Preempt
}

func preemptUpTo(last Preempt) value[Preempt] {
	known := preemptNames[Manual : last+1]
	return refined(textOf(goLine), schema{Enum: known}, func(r *reader, text Text, into *Preempt) {
		if at := slices.Index(known, strings.TrimSpace(text.Value)); at >= 0 {
			*into = Manual + Preempt(at)
			return
		}
		finding := r.findings.Addf(text.Pos, "%q is not one of %s", text.Value, strings.Join(known, ", "))
		if nearest := diag.Suggest(text.Value, known); nearest != "" {
			finding.Notef("did you mean %s?", nearest)
		}
	})
}

var calleePreempt = preemptUpTo(Opaque)

var callees = value[[]Callee]{
	schema: mappingOf(nil, calleePreempt.schema),
	read: func(r *reader, what string, n *yaml.Node, into *[]Callee) {
		if n.Kind != yaml.MappingNode {
			r.reportShape(n, what, "a mapping").Notef("write it as {name: opaque}")
			return
		}
		for _, e := range r.entries(n) {
			var callee Callee
			textOf(goLine).read(r, "a callee", e.key, &callee.Name)
			calleePreempt.read(r, "the preempt of "+e.key.Value, e.value, &callee.Preempt)
			*into = append(*into, callee)
		}
	},
}
