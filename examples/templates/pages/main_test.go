package main

import (
	"strings"
	"testing"
)

func TestPageListsEachPointOfARun(t *testing.T) {
	g := NewCheckout("a kite")
	_, err := g.Next()
	for _, step := range []struct {
		point  string
		worked bool
	}{{"charge/try", true}, {"ship", false}} {
		if err != nil || g.Point() != step.point || !strings.Contains(page, "\n| "+g.Point()+" | wait |") {
			t.Fatalf("at %s, with error %v; want %s, and a row for it", g.Point(), err, step.point)
		}
		_, err = g.Send(step.worked)
	}
	if err != nil || !strings.Contains(page, "\n| "+g.Point()+" | yield |") {
		t.Errorf("%v, or no row for %s", err, g.Point())
	}
}
