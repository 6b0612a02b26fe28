package cluster_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/duffgen/duffgen/runtimelib/cluster"
)

// The test binary is also each server and worker that a test starts as a process.
const roleVariable = "CLUSTER_TEST_ROLE"

type role struct {
	// A server has these.
	Dir             string
	Port, RoutePort int
	Routes          string
	// A worker has these.
	URL       string
	Config    cluster.Config
	StepDelay time.Duration
}

func TestMain(m *testing.M) {
	text := os.Getenv(roleVariable)
	if text == "" {
		os.Exit(m.Run())
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // which ends if the test does
		os.Exit(0)
	}()
	var r role
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		log.Fatal(err)
	}
	if r.URL != "" {
		log.Fatal("the worker ended: ", r.work())
	}
	log.Fatal("the server ended: ", r.serve())
}

func (r role) serve() error {
	s, err := server.NewServer(&server.Options{
		ServerName: fmt.Sprint("node", r.Port), Host: "127.0.0.1", Port: r.Port, JetStream: true, StoreDir: r.Dir, NoSigs: true, NoLog: true,
		Cluster: server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: r.RoutePort}, Routes: server.RoutesFromStr(r.Routes),
	})
	if err != nil {
		return err
	}
	s.Start()
	s.WaitForShutdown()
	return nil
}

func (r role) work() error {
	js, err := connect(r.URL)
	if err != nil {
		return err
	}
	q, err := openWalks(context.Background(), js, func(event string, _ int) error {
		if event == "step" {
			time.Sleep(r.StepDelay)
		}
		return nil
	}, quick(r.Config))
	if err != nil {
		return err
	}
	return q.Work(context.Background())
}

// A node is a process that can be killed and started again.
type node struct {
	t    testing.TB
	role role
	cmd  *exec.Cmd
}

func startNode(t testing.TB, r role) *node {
	n := &node{t: t, role: r}
	n.start()
	t.Cleanup(n.kill)
	return n
}

func (n *node) start() {
	text, err := json.Marshal(n.role)
	check(n.t, err)
	self, err := os.Executable()
	check(n.t, err)
	n.cmd = exec.Command(self)
	n.cmd.Env = append(os.Environ(), roleVariable+"="+string(text))
	n.cmd.Stderr = os.Stderr
	_, err = n.cmd.StdinPipe()
	check(n.t, err)
	check(n.t, n.cmd.Start())
}

func (n *node) kill() {
	_ = n.cmd.Process.Kill()
	if _ = n.cmd.Wait(); n.cmd.ProcessState.ExitCode() > 0 && os.PathSeparator == '/' {
		n.t.Error("a process had ended by itself")
	}
}

// startCluster starts three servers on loopback, and waits until they can hold a queue.
func startCluster(t testing.TB) (*site, []*node) {
	var ports [6]int
	var held []net.Listener
	for i := range ports {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		ports[i], held = l.Addr().(*net.TCPAddr).Port, append(held, l)
	}
	for _, l := range held {
		check(t, l.Close())
	}
	var urls, routes []string
	for i := range 3 {
		urls = append(urls, fmt.Sprint("nats://127.0.0.1:", ports[i]))
		routes = append(routes, fmt.Sprint("nats://127.0.0.1:", ports[3+i]))
	}
	var servers []*node
	for i := range 3 {
		servers = append(servers, startNode(t, role{Dir: t.TempDir(), Port: ports[i], RoutePort: ports[3+i], Routes: strings.Join(routes, ",")}))
	}
	s := siteAt(t, strings.Join(urls, ","))
	s.until(func() bool {
		ctx, cancel := context.WithTimeout(s.ctx, time.Second)
		defer cancel()
		_, err := openWalks(ctx, s.js, noHook, quick(cluster.Config{}))
		return err == nil
	})
	if replicas := s.stream().CachedInfo().Config.Replicas; replicas != 3 {
		t.Fatalf("the queue has %d replicas by default", replicas)
	}
	return s, servers
}
