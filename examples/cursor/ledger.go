package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"

	_ "modernc.org/sqlite"
)

// An Entry is a line of a statement. Entries are ordered by At, ID and Kind.
type Entry struct {
	At    int64  `json:"at"` // Unix seconds
	ID    int64  `json:"id"`
	Kind  string `json:"kind"`
	Cents int64  `json:"cents"` // negative for a refund
	Total int64  `json:"total"` // of the entries listed so far, on all pages
}

func (e Entry) before(other Entry) bool {
	return cmp.Or(cmp.Compare(e.At, other.At), cmp.Compare(e.ID, other.ID), cmp.Compare(e.Kind, other.Kind)) < 0
}

type table struct {
	name, kind string
	sign       int64
}

var tables = [...]table{{"payments", "payment", 1}, {"refunds", "refund", -1}}

const batchSize = 16

// openLedger opens a database, and creates the file and the tables if they are missing.
func openLedger(ctx context.Context, path string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(path))+"?_pragma=busy_timeout(5000)")
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		_, err := db.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS `+t.name+` (
			account TEXT, at INTEGER, id INTEGER, cents INTEGER NOT NULL CHECK (cents BETWEEN 0 AND 1e9),
			PRIMARY KEY (account, at, id)
		) STRICT, WITHOUT ROWID`)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
		}
	}
	return db, nil
}

// batchAfter reads the table's next entries after last, which may be of either
// table. It seeks by key, so a late page costs the same as the first.
func (t table) batchAfter(ctx context.Context, db *sql.DB, account string, last Entry) ([]Entry, error) {
	after := ">"
	if t.kind > last.Kind {
		after = ">=" // a row of this table with the same key is still to come
	}
	rows, err := db.QueryContext(ctx,
		`SELECT at, id, cents FROM `+t.name+` WHERE account = ? AND (at, id) `+after+` (?, ?) ORDER BY at, id LIMIT ?`,
		account, last.At, last.ID, batchSize)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	batch := make([]Entry, 0, batchSize)
	for rows.Next() {
		entry := Entry{Kind: t.kind}
		if err := rows.Scan(&entry.At, &entry.ID, &entry.Cents); err != nil {
			return nil, err
		}
		entry.Cents *= t.sign
		batch = append(batch, entry)
	}
	return batch, rows.Err()
}
