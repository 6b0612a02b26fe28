// Command cursor is a stateless HTTP API over SQLite. Its page cursor is a
// suspended merge of two tables, sealed in a token.
//
// With no flags it starts two servers on a temporary database, and asks them in
// turn for the pages of one statement. To run one server:
//
//	export CURSOR_KEYS=$(openssl rand -hex 32)
//	go run ./examples/cursor -serve 127.0.0.1:8080 -db ledger.db
//	curl '127.0.0.1:8080/accounts/alice/statement?limit=5'
//
// The next field of an answer is the cursor parameter of the next request.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"context"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/duffgen/duffgen/runtimelib/token"
)

// Keys come from the environment because other users can read a command line.
const keysVariable = "CURSOR_KEYS"

const timeout = 10 * time.Second

func main() {
	if err := run(); err != nil {
		slog.Error("cursor failed", "error", err)
		os.Exit(1)
	}
}

func run() error {
	address := flag.String("serve", "", "serve on this `address`, with the keys in $"+keysVariable+": hex, with commas between, the one that seals first")
	path := flag.String("db", "", "with -serve, the SQLite `file`, which is created if missing")
	untilEOF := flag.Bool("until-eof", false, "with -serve, stop when standard input ends")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", flag.Arg(0))
	case flag.NFlag() == 0:
		return demonstrate(ctx)
	case *address == "" || *path == "":
		return errors.New("give both -serve and -db, or no flags")
	}
	if *untilEOF {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			stop()
		}()
	}
	return serve(ctx, *address, *path)
}

func parseKeys(list string) (*token.Sealer, error) {
	if list == "" {
		return nil, errors.New("not set: make a key with `openssl rand -hex 32`")
	}
	var keys [][]byte
	for text := range strings.SplitSeq(list, ",") {
		key, err := hex.DecodeString(strings.TrimSpace(text))
		if err != nil || len(key) != token.KeySize {
			return nil, fmt.Errorf("key %d is not %d hex digits", len(keys)+1, 2*token.KeySize)
		}
		keys = append(keys, key)
	}
	return token.NewSealer(keys[0], keys[1:]...)
}

// serve prints its URL, and answers requests until ctx ends.
func serve(ctx context.Context, address, path string) (err error) {
	sealer, err := parseKeys(os.Getenv(keysVariable))
	if err != nil {
		return fmt.Errorf("%s: %w", keysVariable, err)
	}
	db, err := openLedger(ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())

	server := &http.Server{
		Handler:      api{db, sealer, slog.Default()}.handler(),
		ReadTimeout:  timeout,
		WriteTimeout: timeout,
		IdleTimeout:  time.Minute,
		ErrorLog:     slog.NewLogLogger(slog.Default().Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		return server.Shutdown(grace)
	}
}
