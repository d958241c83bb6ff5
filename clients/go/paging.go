package baram

import "iter"

const pageRows = 1000

// Page fetches the rows of a list from offset on, and tells how many the list has in all.
type Page[Row any] func(limit, offset *int) (rows []Row, total int, err error)

// All yields every row of a list, fetching pages as they are needed. An error is the last thing that it yields.
func All[Row any](page Page[Row]) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for offset := 0; ; {
			rows, total, err := page(new(pageRows), new(offset))
			if err != nil {
				yield(*new(Row), err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
			offset += len(rows)
			if len(rows) == 0 || offset >= total {
				return
			}
		}
	}
}
