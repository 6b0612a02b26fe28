package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"log/slog"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/token"
)

var testKey = bytes.Repeat([]byte{7}, token.KeySize)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newAPI(t *testing.T) api {
	db := must(openLedger(t.Context(), filepath.Join(t.TempDir(), "ledger.db")))
	t.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1) // rows left open across a yield would block the next query
	must(db.Exec("PRAGMA synchronous = OFF"))
	return api{db, must(token.NewSealer(testKey)), slog.New(slog.DiscardHandler)}
}

// insertRandom draws from so few keys that ties within and between the tables are common.
func insertRandom(db *sql.DB, random *rand.Rand, table string, n int) {
	for range n {
		account := []string{"alice", "alice", "bob"}[random.IntN(3)]
		must(db.Exec("INSERT OR IGNORE INTO "+table+" VALUES (?, ?, ?, ?)", account, random.IntN(8)-2, random.IntN(20), random.IntN(1000)))
	}
}

// oracle has SQLite compute the entries that follow those already listed.
func oracle(db *sql.DB, account string, listed []Entry) []Entry {
	var last Entry
	if len(listed) > 0 {
		last = listed[len(listed)-1]
	}
	rows := must(db.Query(`
		SELECT at, id, kind, cents, ?1 + sum(cents) OVER (ORDER BY at, id, kind) FROM (
			SELECT account, at, id, 'payment' AS kind, cents FROM payments
			UNION ALL
			SELECT account, at, id, 'refund', -cents FROM refunds)
		WHERE account = ?2 AND (?5 = '' OR (at, id, kind) > (?3, ?4, ?5))
		ORDER BY at, id, kind`, last.Total, account, last.At, last.ID, last.Kind))
	var entries []Entry
	for rows.Next() {
		var e Entry
		must(0, rows.Scan(&e.At, &e.ID, &e.Kind, &e.Cents, &e.Total))
		entries = append(entries, e)
	}
	return must(entries, rows.Err())
}

func ask(a api, account, query string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	a.handler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/accounts/"+url.PathEscape(account)+"/statement?"+query, nil))
	return w
}

func askPage(t *testing.T, a api, account, query string) (p page) {
	t.Helper()
	w := ask(a, account, query)
	if err := json.Unmarshal(w.Body.Bytes(), &p); err != nil || w.Code != http.StatusOK || p.Entries == nil {
		t.Fatalf("%s: %d %s", query, w.Code, w.Body)
	}
	return p
}

// checkPages compares each page with the oracle, and calls between after it.
func checkPages(t *testing.T, a api, account string, limit int, between func()) {
	t.Helper()
	var listed []Entry
	for cursor := ""; ; between() {
		a.sealer = must(token.NewSealer(testKey)) // only the key is shared between requests
		p := askPage(t, a, account, fmt.Sprintf("limit=%d%s", limit, cursor))
		rest := oracle(a.db, account, listed)
		if want := rest[:min(limit, len(rest))]; !slices.Equal(p.Entries, want) {
			t.Fatalf("limit %d, after %d entries:\n got %v\nwant %v", limit, len(listed), p.Entries, want)
		}
		if (p.Next == "") != (len(rest) < limit) || len(p.Next) > 200 {
			t.Fatalf("limit %d, with %d entries left: the cursor is %q", limit, len(rest), p.Next)
		}
		if p.Next == "" {
			return
		}
		listed, cursor = append(listed, p.Entries...), "&cursor="+p.Next
	}
}

var limits = []int{1, 2, 7, batchSize - 1, batchSize, batchSize + 1, 2 * batchSize, maxLimit}

func TestPagesMatchSQL(t *testing.T) {
	for seed, sizes := range [][2]int{{0, 0}, {70, 0}, {0, 70}, {120, 5}, {100, 100}} {
		a, random := newAPI(t), rand.New(rand.NewPCG(uint64(seed), 0))
		insertRandom(a.db, random, "payments", sizes[0])
		insertRandom(a.db, random, "refunds", sizes[1])
		for _, limit := range limits {
			checkPages(t, a, "alice", limit, func() {})
		}
	}
}

func TestRowsChangeBetweenPages(t *testing.T) {
	for _, limit := range limits {
		a, random := newAPI(t), rand.New(rand.NewPCG(uint64(limit), 1))
		insertRandom(a.db, random, "payments", 100) // refunds runs dry, and then gets rows
		checkPages(t, a, "alice", limit, func() {
			insertRandom(a.db, random, "payments", 1)
			insertRandom(a.db, random, "refunds", 3)
			must(a.db.Exec("DELETE FROM payments WHERE at = ? AND id = ?", random.IntN(8)-2, random.IntN(20)))
		})
	}
}

func TestExtremeKeysAndNames(t *testing.T) {
	const account = "o'brien/?; --é"
	a := newAPI(t)
	for _, table := range tables {
		for _, key := range []int64{math.MinInt64, 0, math.MaxInt64} {
			must(a.db.Exec("INSERT INTO "+table.name+" VALUES (?, ?, ?, 5)", account, key, key))
		}
	}
	checkPages(t, a, account, 1, func() {})
}

func TestPathIsNotAURL(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a #1 100%41.db")
	must(0, must(openLedger(t.Context(), path)).Close())
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}

func TestRefusals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAPI(t)
		var logged bytes.Buffer
		a.log = slog.New(slog.NewTextHandler(&logged, nil))
		must(a.db.Exec(sampleRows))
		want := func(status int, text, account, query string) {
			t.Helper()
			if w := ask(a, account, query); w.Code != status || !strings.Contains(w.Body.String(), text) {
				t.Errorf("%s?%.200s: got %d %s, want %d %q", account, query, w.Code, w.Body, status, text)
			}
		}
		cursor := "cursor=" + askPage(t, a, "alice", "limit=2").Next
		for _, limit := range []string{"", "0", "-1", "1001", "ten"} {
			want(http.StatusBadRequest, "limit must be", "alice", "limit="+limit)
		}
		for _, bad := range []string{"cursor=", "cursor=x", cursor + "A", cursor + "%0A", cursor + strings.Repeat("A", token.MaxLength)} {
			want(http.StatusBadRequest, "invalid token", "alice", bad)
		}
		want(http.StatusBadRequest, "bad query", "alice", cursor+"%zz")
		want(http.StatusBadRequest, "another audience", "bob", cursor)
		want(http.StatusConflict, "another version", "alice", "cursor="+must(a.sealer.Seal(otherVersion{}, audience("alice"), time.Hour)))

		time.Sleep(cursorTTL - time.Second)
		want(http.StatusOK, `"refund"`, "alice", cursor)
		time.Sleep(time.Second)
		want(http.StatusGone, "expired", "alice", cursor)

		must(a.db.Exec("DROP TABLE refunds"))
		want(http.StatusInternalServerError, "internal error", "alice", "")
		if !strings.Contains(logged.String(), "no such table") {
			t.Errorf("the cause is not in the log:\n%s", &logged)
		}
	})
}

// otherVersion saves a sound snapshot with a version id that no build has.
type otherVersion struct{}

func (otherVersion) AppendBinary(b []byte) ([]byte, error) {
	header := runtimelib.AppendHeader(nil, 1)
	return runtimelib.Seal(append(b, header...), len(b), crc32.Checksum(header, crc32.MakeTable(crc32.Castagnoli)))
}
