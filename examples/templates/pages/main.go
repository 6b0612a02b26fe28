// Pages prints the Markdown page that a template has added for its generator.
package main

import (
	_ "embed"
	"fmt"
)

//go:embed order_duff.Checkout.md
var page string

func main() { fmt.Print(page) }
