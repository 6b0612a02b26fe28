// Package linked holds generators whose state is not flat.
package linked
