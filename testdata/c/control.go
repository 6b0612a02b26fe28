package main

import "iter"

func squares(limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range limit {
			if !yield(i * i) {
				return
			}
		}
	}
}
