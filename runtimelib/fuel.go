package runtimelib

// MaxFuel is the fuel of a generator until it is set.
const MaxFuel = int(^uint(0) >> 1)

// A Preemptible is a generator with preempt.
type Preemptible interface {
	// SetFuel sets how much work the generator may do before it pauses.
	SetFuel(n int)
	// Fuel returns what is left.
	Fuel() int
}

// Spend returns fuel less n, and carries no debt.
func Spend(fuel, n int) int {
	if n < 0 && fuel > MaxFuel+n {
		return MaxFuel
	}
	return max(fuel-n, 0)
}

// Strip returns how many of a loop's remaining passes the fuel pays for. That
// is at least one, for an iterator that is stopping and so cannot pause.
func Strip(remaining uint64, fuel int) int { return int(min(remaining, uint64(max(fuel, 1)))) }

// Inclusive returns the passes of a loop whose bound, which it reaches, is that
// far away.
func Inclusive(distance uint64) uint64 { return max(distance, distance+1) }

// Reclaim takes back the fuel that g was lent.
func Reclaim[G Preemptible](g G) int {
	left := g.Fuel()
	g.SetFuel(MaxFuel)
	return left
}
