package cluster_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib/cluster"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/jobs"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// embedded starts a server that listens on no port.
func embedded() (js jetstream.JetStream, stop func()) {
	dir := must(os.MkdirTemp("", "example"))
	s := must(server.NewServer(&server.Options{DontListen: true, JetStream: true, StoreDir: dir, NoSigs: true}))
	s.Start()
	s.ReadyForConnections(time.Minute)
	conn := must(nats.Connect("", nats.InProcessServer(s)))
	return must(jetstream.New(conn)), func() {
		conn.Close()
		s.Shutdown()
		_ = os.RemoveAll(dir)
	}
}

func Example() {
	js, stop := embedded()
	defer stop()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	queue, err := cluster.Open(ctx, js, "countdowns", jobs.RestoreCountdown, cluster.Config{})
	if err != nil {
		log.Fatal(err)
	}
	go func() { _ = queue.Work(ctx) }() // here, and on any number of other machines

	if err := queue.Submit(ctx, "launch", jobs.NewCountdown(3)); err != nil {
		log.Fatal(err)
	}
	for item, err := range queue.Follow(ctx, "launch", 0) {
		fmt.Println(item.Seq, item.Value, err)
	}
	// Output:
	// 0 3 <nil>
	// 1 2 <nil>
	// 2 1 <nil>
}

func ExampleOpenDialogue() {
	js, stop := embedded()
	defer stop()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	// Echo has an env param, which each process gives for itself.
	restore := func(snapshot []byte) (*jobs.Echo, error) { return jobs.RestoreEcho(noHook, snapshot) }
	queue := must(cluster.OpenDialogue(ctx, js, "echoes", restore, cluster.Config{}))
	go func() { _ = queue.Work(ctx) }()

	fmt.Println(queue.Submit(ctx, "chat", jobs.NewEcho(nil, 1)))
	fmt.Println(queue.Send(ctx, "chat", 0, "hello"))
	fmt.Println(queue.Send(ctx, "chat", 0, "hello again"))
	fmt.Println(queue.Send(ctx, "chat", 1, "goodbye"))
	fmt.Println(must(queue.Result(ctx, "chat")).Result())
	// Output:
	// <nil>
	// <nil>
	// cluster: job "chat": this turn has had its reply
	// <nil>
	// [hello goodbye]
}
