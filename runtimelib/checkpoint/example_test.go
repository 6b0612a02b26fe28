package checkpoint_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/duffgen/duffgen/runtimelib/checkpoint"
	"github.com/duffgen/duffgen/runtimelib/checkpoint/internal/jobs"
)

func tempStore() (store *checkpoint.Dir, remove func()) {
	path, err := os.MkdirTemp("", "jobs")
	if err != nil {
		log.Fatal(err)
	}
	if store, err = checkpoint.OpenDir(path); err != nil {
		log.Fatal(err)
	}
	return store, func() { _ = os.RemoveAll(path) }
}

// A job fails part way. Run again, it repeats the items since its last save.
func ExampleRun() {
	store, remove := tempStore()
	defer remove()
	ctx, online := context.Background(), false

	for range 2 {
		g := jobs.NewSquares(5)
		err := checkpoint.Run(ctx, store, "job-7", g, func(seq uint64, square int) error {
			if seq == 3 && !online {
				return errors.New("offline")
			}
			fmt.Println(seq, square)
			return nil
		}, checkpoint.Every(2))
		fmt.Println(g.Result(), err)
		online = true
	}
	// Output:
	// 0 0
	// 1 1
	// 2 4
	// 0 checkpoint "job-7": the handler failed at seq 3: offline
	// 2 4
	// 3 9
	// 4 16
	// 30 <nil>
}

func ExampleBeforeSave() {
	store, remove := tempStore()
	defer remove()

	out := bufio.NewWriter(os.Stdout)
	err := checkpoint.Run(context.Background(), store, "report", jobs.NewSquares(4), func(_ uint64, square int) error {
		_, err := fmt.Fprint(out, square, " ")
		return err
	}, checkpoint.BeforeSave(out.Flush))
	fmt.Println(err)
	// Output: 0 1 4 9 <nil>
}

func ExampleInspect() {
	store, remove := tempStore()
	defer remove()
	ctx := context.Background()
	if err := checkpoint.Run(ctx, store, "job-7", jobs.NewSquares(5), func(uint64, int) error { return nil }); err != nil {
		log.Print(err)
	}

	progress, err := checkpoint.Inspect(ctx, store, "job-7")
	fmt.Println(progress.Seq, progress.Finished, err)

	fmt.Println(checkpoint.Delete(ctx, store, "job-7"))
	_, err = checkpoint.Inspect(ctx, store, "job-7")
	fmt.Println(err)
	// Output:
	// 5 true <nil>
	// <nil>
	// checkpoint "job-7": no checkpoint
}
