package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// An embedded is a throwaway server. Its URL has a token that keeps out the machine's other users.
type embedded struct {
	*server.Server
	url, dir string
}

func startServer() (e embedded, err error) {
	if e.dir, err = os.MkdirTemp("", "duffgen-cluster-"); err != nil {
		return e, err
	}
	token := rand.Text()
	e.Server, err = server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, Authorization: token, JetStream: true, StoreDir: e.dir, NoSigs: true,
	})
	if err != nil {
		return e, errors.Join(err, os.RemoveAll(e.dir))
	}
	e.Start()
	if !e.ReadyForConnections(30 * time.Second) {
		e.stop()
		return e, errors.New("the embedded server did not start")
	}
	e.url = fmt.Sprintf("nats://%s@%s", token, e.Addr())
	return e, nil
}

func (e embedded) stop() {
	e.Shutdown()
	e.WaitForShutdown()
	if err := os.RemoveAll(e.dir); err != nil {
		slog.Warn("could not remove the server's folder", "error", err)
	}
}
