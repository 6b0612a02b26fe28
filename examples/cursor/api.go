package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/token"
)

const (
	defaultLimit = 50
	maxLimit     = 1000
	cursorTTL    = time.Hour
)

var errQuery = errors.New("bad query")

// A page is the answer to a request. The last has no Next, and may be empty.
type page struct {
	Entries []Entry `json:"entries"`
	Next    string  `json:"next,omitempty"`
}

// An api keeps nothing between requests.
type api struct {
	db     *sql.DB
	sealer *token.Sealer
	log    *slog.Logger
}

func (a api) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /accounts/{account}/statement", a.serveStatement)
	return mux
}

// audience ties a cursor to one query of one account. The example has no
// logins: a real service checks that the caller may read the account.
func audience(account string) string { return "statement/" + account }

func (a api) serveStatement(w http.ResponseWriter, r *http.Request) {
	p, err := a.readPage(r.Context(), r.PathValue("account"), r.URL.RawQuery)
	switch {
	case err == nil:
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(p); err != nil {
			a.log.Warn("cannot send a page", "path", r.URL.Path, "error", err)
		}
	case errors.Is(err, errQuery), errors.Is(err, token.ErrInvalid):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, token.ErrExpired):
		http.Error(w, "the cursor has expired: start again without it", http.StatusGone)
	case errors.Is(err, runtimelib.ErrVersion):
		// During a rolling deploy, another server may know the version.
		a.log.Warn("cannot restore a cursor", "path", r.URL.Path, "error", err)
		http.Error(w, "the cursor is of another version of this service: retry, or start again without it", http.StatusConflict)
	default:
		a.log.Error("cannot read a page", "path", r.URL.Path, "error", err)
		http.Error(w, "internal error", http.StatusInternalServerError)
	}
}

func (a api) readPage(ctx context.Context, account, rawQuery string) (page, error) {
	// URL.Query would drop a mangled cursor, and so start again without a word.
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return page{}, fmt.Errorf("%w: %w", errQuery, err)
	}
	limit := defaultLimit
	if query.Has("limit") {
		if limit, err = strconv.Atoi(query.Get("limit")); err != nil || limit < 1 || limit > maxLimit {
			return page{}, fmt.Errorf("%w: limit must be a number from 1 to %d", errQuery, maxLimit)
		}
	}

	g := NewStatement(ctx, a.db, account)
	defer g.Release()
	if query.Has("cursor") {
		snapshot, err := a.sealer.Open(query.Get("cursor"), audience(account))
		if err != nil {
			return page{}, err
		}
		if err := g.UnmarshalBinary(snapshot); err != nil {
			return page{}, err
		}
	}
	entries := make([]Entry, limit)
	n, err := g.Fill(entries)
	if errors.Is(err, runtimelib.ErrStopIteration) {
		return page{Entries: entries[:n]}, nil
	} else if err != nil {
		return page{}, err
	}
	next, err := a.sealer.Seal(g, audience(account), cursorTTL)
	return page{Entries: entries, Next: next}, err
}
