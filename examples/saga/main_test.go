package main

import (
	"errors"
	"slices"
	"testing"
)

var (
	reserve = Command{Action: "reserve", Order: "A-17"}
	screen  = Command{Action: "screen", Order: "A-17"}
	charge  = Command{Action: "charge", Order: "A-17", Cents: 4200}
	ship    = Command{Action: "ship", Order: "A-17", To: "Lyon"}
	refund  = Command{Action: "refund", Order: "A-17", Cents: 4200}
	release = Command{Action: "release", Order: "A-17"}
)

// remaining is what is left to do from each point if the carrier refuses the parcel.
var remaining = map[string]struct {
	commands []Command
	err      error
}{
	"(start)":            {[]Command{reserve, screen, charge, ship, refund, release}, ErrUndeliverable},
	"reserve":            {[]Command{reserve, screen, charge, ship, refund, release}, ErrUndeliverable},
	"screen":             {[]Command{screen, charge, ship, refund, release}, ErrUndeliverable},
	"charge":             {[]Command{charge, ship, refund, release}, ErrUndeliverable},
	"ship":               {[]Command{ship, refund, release}, ErrUndeliverable},
	"refund/undo":        {[]Command{refund, release}, ErrUndeliverable},
	"undeliverable/undo": {[]Command{release}, ErrUndeliverable},
	"declined/undo":      {[]Command{release}, ErrDeclined},
	"suspect/undo":       {[]Command{release}, ErrSuspect},
	"(finished)":         {},
}

func TestEverySavedPointFinishes(t *testing.T) {
	orders, err := savedOrders()
	// v1 lacks the two points of the screening.
	if want := 3*len(remaining) - 2; err != nil || len(orders) != want {
		t.Fatalf("%d snapshots, %v; want %d", len(orders), err, want)
	}
	for _, order := range orders {
		t.Run(order.version+" "+order.point, func(t *testing.T) {
			saga, err := RestoreSaga(order.snapshot)
			if err != nil {
				t.Fatal(err)
			}
			if saga.Point() != order.point {
				t.Errorf("restored at %s", saga.Point())
			}
			copied, err := saga.Clone()
			if err != nil {
				t.Fatal(err)
			}
			want := remaining[order.point]
			if got, err := finish(saga, "ship"); !slices.Equal(got, want.commands) || !errors.Is(err, want.err) {
				t.Errorf("parcel refused: got %v, %v; want %v", got, err, want)
			}
			if shipped := slices.Index(want.commands, ship); shipped >= 0 {
				want.commands, want.err = want.commands[:shipped+1], nil
			}
			if got, err := finish(copied, ""); !slices.Equal(got, want.commands) || !errors.Is(err, want.err) {
				t.Errorf("nothing refused: got %v, %v; want %v", got, err, want)
			}
		})
	}
}
