// Package upgrades tests the migration engine against the real codec. Package
// before has the earlier version of each generator and makes the snapshots; the
// tests give the steps between the two by hand.
package upgrades

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate ./...
