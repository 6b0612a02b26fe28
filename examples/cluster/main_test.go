package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
)

// want is the output, computed by recursion in plain Go.
func want(limit uint64) string {
	var steps func(n uint64) uint64
	steps = func(n uint64) uint64 {
		if n == 1 {
			return 0
		}
		return 1 + steps([]uint64{n / 2, 3*n + 1}[n%2])
	}
	var out strings.Builder
	best := uint64(1)
	for n := uint64(2); n < limit; n++ {
		if steps(n) > steps(best) {
			best = n
			fmt.Fprintf(&out, "%d takes %d steps\n", n, steps(n))
		}
	}
	return out.String() + fmt.Sprintf("the longest chain below %d starts at %d\n", limit, best)
}

func TestOnTheEmbeddedServer(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), settings{workers: 2, limit: 30_000}, &out); err != nil || out.String() != want(30_000) {
		t.Errorf("got %v and\n%s", err, &out)
	}
}

func TestOnAServerThatNeedsCredentials(t *testing.T) {
	url, creds := securedServer(t)
	if err := run(t.Context(), settings{url: url, limit: 10}, io.Discard); !errors.Is(err, nats.ErrAuthorization) {
		t.Fatalf("with no credentials: got %v", err)
	}

	ctx, stop := context.WithCancel(t.Context())
	worker := make(chan error)
	go func() { worker <- run(ctx, settings{url: url, creds: creds, workers: 1}, io.Discard) }()
	for range 2 { // the second time, the job is there already
		var out strings.Builder
		if err := run(t.Context(), settings{url: url, creds: creds, limit: 1000}, &out); err != nil || out.String() != want(1000) {
			t.Errorf("got %v and\n%s", err, &out)
		}
	}
	stop()
	if err := <-worker; err != nil {
		t.Error(err)
	}
}

// securedServer starts a server on loopback with one user, who has only the permissions
// that the manual lists.
func securedServer(t *testing.T) (url, creds string) {
	operator, system, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	resolver := new(server.MemAccResolver)
	for _, key := range []nkeys.KeyPair{system, account} {
		claims := jwt.NewAccountClaims(must(key.PublicKey()))
		if key == account {
			claims.Limits.DiskStorage = jwt.NoLimit
		}
		must(0, resolver.Store(claims.Subject, must(claims.Encode(operator))))
	}
	claims := jwt.NewUserClaims(must(user.PublicKey()))
	claims.Pub.Allow.Add("duffgen.collatz.>", "$JS.API.>", "$JS.ACK.>")
	claims.Sub.Allow.Add("duffgen.collatz.news.*", "_INBOX.>")
	creds = filepath.Join(t.TempDir(), "user.creds")
	must(0, os.WriteFile(creds, must(jwt.FormatUserConfig(must(claims.Encode(account)), must(user.Seed()))), 0o600))

	s := must(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true,
		TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: resolver, SystemAccount: must(system.PublicKey()),
	}))
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return s.ClientURL(), creds
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
