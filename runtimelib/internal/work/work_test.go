package work

import (
	"math"
	"testing"
	"time"
)

func TestDelayDoublesAndNeverOverflows(t *testing.T) {
	for _, b := range []Backoff{DefaultBackoff, {1, 1}, {time.Hour, math.MaxInt64}} {
		for failures := 1; failures < 200; failures++ {
			most := math.Min(float64(b.First)*math.Pow(2, float64(failures-1)), float64(b.Longest))
			if got := float64(b.Delay(failures)); got < most/2 || got > most {
				t.Fatalf("%+v after %d failures: %v; want half to all of %v", b, failures, got, most)
			}
		}
	}
}
