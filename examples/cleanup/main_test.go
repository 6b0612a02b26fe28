package main

import (
	"errors"
	"iter"
	"slices"
	"testing"
)

func Example() {
	main()
	// Output:
	// lock database
	// lock users
	// lock page 1
	//   users: ada
	//   users: bob
	// unlock page 1
	// lock page 2
	//   users: cy
	// unlock page 2
	// unlock users
	// unlock database
}

// A journal records locks and rows in the order that they happen.
type journal []string

func (j *journal) Lock(name string)   { *j = append(*j, "lock "+name) }
func (j *journal) Unlock(name string) { *j = append(*j, "unlock "+name) }

// read records the first n rows, and then breaks.
func (j *journal) read(rows iter.Seq[string], n int) {
	for row := range rows {
		*j = append(*j, row)
		if n--; n == 0 {
			break
		}
	}
}

// nativeScan is the scan in plain Go, whose defers are the oracle.
func nativeScan(locks Locker) iter.Seq[string] {
	holding := func(name string, work func() bool) bool {
		locks.Lock(name)
		defer locks.Unlock(name)
		return work()
	}
	return func(yield func(string) bool) {
		holding("database", func() bool {
			return every(tables, func(table Table) bool {
				return holding(table.Name, func() bool {
					return every(table.Pages, func(page Page) bool {
						return holding(page.Name, func() bool {
							return every(page.Rows, func(row string) bool { return yield(table.Name + ": " + row) })
						})
					})
				})
			})
		})
	}
}

func every[T any](items []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !ok(item) })
}

func TestEveryWayOutMatchesNativeDefers(t *testing.T) {
	rows := len(slices.Collect(nativeScan(new(journal))))
	ways := map[string]func(t *testing.T, j *journal, n int){
		"break": func(_ *testing.T, j *journal, n int) {
			j.read(ScanDatabaseSeq(j, tables), n)
		},
		"Throw": func(t *testing.T, j *journal, n int) {
			g := NewScanDatabase(j, tables)
			j.read(g.All(), n)
			cancelled := errors.New("cancelled")
			if _, err := g.Throw(cancelled); !errors.Is(err, cancelled) {
				t.Errorf("Throw reports %v", err)
			}
		},
		"Close of a restored copy": func(t *testing.T, j *journal, n int) {
			g := NewScanDatabase(j, tables)
			j.read(g.All(), n)
			restored, err := g.Clone()
			if err != nil {
				t.Fatal(err)
			}
			g.Release()
			if err := errors.Join(restored.Close(), restored.Close()); err != nil {
				t.Error(err)
			}
		},
	}
	for name, leave := range ways {
		t.Run(name, func(t *testing.T) {
			for n := 1; n <= rows; n++ {
				var got, want journal
				leave(t, &got, n)
				want.read(nativeScan(&want), n)
				if !slices.Equal(got, want) {
					t.Errorf("after %d rows:\n got %q\nwant %q", n, got, want)
				}
			}
		})
	}
}
