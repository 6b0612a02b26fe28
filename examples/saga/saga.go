package main

import "errors"

// A Command asks another service to do one thing.
type Command struct {
	Action, Order, To string
	Cents             int64
}

// The ways in which an order fails.
var (
	ErrOutOfStock    = errors.New("out of stock")
	ErrSuspect       = errors.New("suspected of fraud")
	ErrDeclined      = errors.New("card declined")
	ErrUndeliverable = errors.New("undeliverable")
)
