// Package before holds the earlier versions of the generators of package upgrades.
package before
