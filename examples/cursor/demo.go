package main

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/duffgen/duffgen/runtimelib/token"
)

const sampleRows = `
	INSERT INTO payments VALUES
		('alice', unixepoch('2026-03-01'), 1, 1200), ('alice', unixepoch('2026-03-02'), 2, 450),
		('bob',   unixepoch('2026-03-02'), 3, 9900), ('alice', unixepoch('2026-03-05'), 4, 3000),
		('alice', unixepoch('2026-03-05'), 5, 799),  ('alice', unixepoch('2026-03-09'), 6, 1500),
		('alice', unixepoch('2026-03-12'), 7, 250),  ('alice', unixepoch('2026-03-20'), 8, 6400);
	INSERT INTO refunds VALUES
		('alice', unixepoch('2026-03-03'), 1, 450), ('alice', unixepoch('2026-03-09'), 2, 799),
		('bob',   unixepoch('2026-03-10'), 3, 900), ('alice', unixepoch('2026-03-15'), 4, 250)`

func demonstrate(ctx context.Context) (err error) {
	dir, err := os.MkdirTemp("", "cursor")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "ledger.db")
	db, err := openLedger(ctx, path)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, sampleRows)
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}

	key := make([]byte, token.KeySize)
	rand.Read(key)
	var servers [2]*process
	for i := range servers {
		if servers[i], err = startServer(path, key); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, servers[i].stop()) }()
		fmt.Printf("process %d serves %s\n", servers[i].cmd.Process.Pid, servers[i].url)
	}
	return pageThrough(ctx, servers)
}

func pageThrough(ctx context.Context, servers [2]*process) error {
	query := "?limit=3"
	for n := 0; ; n++ {
		server := servers[n%len(servers)]
		status, body, err := get(ctx, server.url+"/accounts/alice/statement"+query)
		if err != nil {
			return err
		}
		if status != http.StatusOK {
			return fmt.Errorf("page %d: status %d: %s", n+1, status, body)
		}
		var p page
		if err := json.Unmarshal(body, &p); err != nil {
			return err
		}
		fmt.Printf("\npage %d, from process %d\n", n+1, server.cmd.Process.Pid)
		for _, e := range p.Entries {
			day := time.Unix(e.At, 0).UTC().Format(time.DateOnly)
			fmt.Printf("  %s %-7s %d %6d  total %5d\n", day, e.Kind, e.ID, e.Cents, e.Total)
		}
		if p.Next == "" {
			break
		}
		fmt.Printf("  cursor ...%s (%d characters)\n", p.Next[len(p.Next)-24:], len(p.Next))
		query = "?limit=3&cursor=" + p.Next
	}

	status, body, err := get(ctx, servers[0].url+"/accounts/bob/statement"+query)
	if err != nil {
		return err
	}
	fmt.Printf("\nalice's cursor on bob's account: %d %s", status, body)
	return nil
}

func get(ctx context.Context, url string) (status int, body []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, errors.Join(err, response.Body.Close())
}

// A process is this program, run as a server. It stops when its standard input
// closes, so it cannot outlive its parent.
type process struct {
	cmd   *exec.Cmd
	stdin io.Closer
	url   string
}

func startServer(path string, key []byte) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(self, "-serve", "127.0.0.1:0", "-db", path, "-until-eof")}
	p.cmd.Env = append(os.Environ(), keysVariable+"="+hex.EncodeToString(key))
	p.cmd.Stderr = os.Stderr
	if p.stdin, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	if _, err := fmt.Fscanln(stdout, &p.url); err != nil {
		return nil, errors.Join(fmt.Errorf("the server gave no URL: %w", err), p.stop())
	}
	return p, nil
}

func (p *process) stop() error { return errors.Join(p.stdin.Close(), p.cmd.Wait()) }
