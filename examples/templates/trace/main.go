// Trace runs a generator whose templates log each of its suspensions.
package main

import (
	"fmt"
	"log"
	"os"
)

func main() {
	log.SetOutput(os.Stdout)
	log.SetFlags(0)
	for call := range CountdownSeq(2) {
		fmt.Println(call)
	}
}
