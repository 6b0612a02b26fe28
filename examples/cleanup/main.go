// Command cleanup breaks out of a scan that is three generators deep. Each
// level's defer gives its lock back, innermost first.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import "fmt"

var tables = []Table{
	{"users", []Page{{"page 1", []string{"ada", "bob"}}, {"page 2", []string{"cy", "dee"}}}},
	{"orders", []Page{{"page 3", nil}, {"page 4", []string{"tea"}}}},
}

type printingLocker struct{}

func (printingLocker) Lock(name string)   { fmt.Println("lock", name) }
func (printingLocker) Unlock(name string) { fmt.Println("unlock", name) }

func main() {
	for row := range ScanDatabaseSeq(printingLocker{}, tables) {
		fmt.Println(" ", row)
		if row == "users: cy" {
			break
		}
	}
}
