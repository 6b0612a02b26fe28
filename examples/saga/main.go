// Saga finishes orders that three earlier builds left in flight. Since the
// first, a step has been inserted, a field renamed and a unit changed; the specs
// of those builds are in testdata, with the snapshots that they wrote.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/duffgen/duffgen/runtimelib"
)

// Each line is a version, a point, and a snapshot of an order of 42 euros for Lyon.
//
//go:embed testdata/snapshots.txt
var snapshots string

type savedOrder struct {
	version, point string
	snapshot       []byte
}

func savedOrders() (orders []savedOrder, err error) {
	for line := range strings.Lines(snapshots) {
		var order savedOrder
		var text string
		if _, err := fmt.Sscan(line, &order.version, &order.point, &text); err != nil {
			return nil, err
		}
		if order.snapshot, err = hex.DecodeString(text); err != nil {
			return nil, err
		}
		orders = append(orders, order)
	}
	return orders, nil
}

// finish runs a saga to its end, against services that refuse one action. It
// returns the commands that it gave.
func finish(saga *Saga, refused string) (commands []Command, err error) {
	command, waiting := saga.Pending()
	if !waiting {
		command, err = saga.Next()
	}
	for err == nil {
		commands = append(commands, command)
		command, err = saga.Send(command.Action != refused)
	}
	if errors.Is(err, runtimelib.ErrStopIteration) {
		return commands, nil
	}
	return commands, err
}

func main() {
	orders, err := savedOrders()
	if err != nil {
		log.Fatal(err)
	}
	for _, order := range orders {
		saga, err := RestoreSaga(order.snapshot)
		if err != nil {
			log.Fatal(err)
		}
		outcome := "fulfilled"
		commands, err := finish(saga, "")
		if err != nil {
			outcome = err.Error()
		}
		fmt.Printf("%s at %s: %v, %s\n", order.version, order.point, commands, outcome)
	}
}
