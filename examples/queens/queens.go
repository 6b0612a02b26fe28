package main

// A board holds the queens placed so far, as the lines that they attack.
type board struct {
	size                     int
	columns, rising, falling []bool
}

// Queens counts the ways to place n queens on an n by n board so that none attacks another.
func Queens(n int) int {
	b := &board{size: n, columns: make([]bool, n), rising: make([]bool, 2*n), falling: make([]bool, 2*n)}
	return b.complete(0)
}

// complete counts the ways to fill the rows from row on.
func (b *board) complete(row int) int {
	if row == b.size {
		return 1
	}
	ways := 0
	for column := range b.size {
		if b.columns[column] || b.rising[row+column] || b.falling[row-column+b.size] {
			continue
		}
		b.mark(row, column, true)
		ways += b.complete(row + 1)
		b.mark(row, column, false)
	}
	return ways
}

func (b *board) mark(row, column int, attacked bool) {
	b.columns[column], b.rising[row+column], b.falling[row-column+b.size] = attacked, attacked, attacked
}
