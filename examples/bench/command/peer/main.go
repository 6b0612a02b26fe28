// Peer NAME N prints the first N items of a generator in ../testdata, as one would by
// hand with encoding/json.
package main

import (
	"bufio"
	"encoding/json"
	"log"
	"os"
	"strconv"
)

type row struct {
	ID    int
	Name  string
	Price float64
	Tags  []string
}

func main() {
	n, err := strconv.Atoi(os.Args[2])
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	items, replies := json.NewEncoder(out), json.NewDecoder(bufio.NewReaderSize(os.Stdin, 64<<10))
	words := bufio.NewScanner(os.Stdin)
	words.Split(bufio.ScanWords)
	tags, total := []string{"new", "boxed"}, 0
	for i := 0; i < n && err == nil; i++ {
		switch os.Args[1] {
		case "Ints":
			err = items.Encode(i * 7)
		case "Rows":
			err = items.Encode(row{i, `a 12" widget`, float64(i) / 8, tags})
		case "Replies":
			var reply int
			if err = items.Encode(total); err == nil {
				err = replies.Decode(&reply)
			}
			total += reply
		case "Words":
			if words.Scan() {
				err = items.Encode(words.Text())
			}
		}
	}
	if err == nil {
		err = out.Flush()
	}
	if err != nil {
		log.Fatal(err)
	}
}
