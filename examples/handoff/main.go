// Command handoff starts a generator in one process and finishes it in another.
// The first process suspends it, starts the second, and sends it the snapshot
// over a loopback connection.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"time"
)

const (
	limit      = 50
	firstShare = 6
)

func main() {
	from := flag.String("from", "", "be the second process, and fetch the generator from this `address`")
	flag.Parse()
	var err error
	if *from == "" {
		err = begin()
	} else {
		err = finish(*from)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func begin() error {
	g := NewPrimes(limit)
	for range firstShare {
		prime, err := g.Next()
		if err != nil {
			return err
		}
		fmt.Printf("process %d: %d\n", os.Getpid(), prime)
	}
	snapshot, err := g.MarshalBinary()
	if err != nil {
		return err
	}
	fmt.Printf("sending %d bytes, suspended at %q\n", len(snapshot), g.Point())
	g.Release()

	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	second := exec.Command(self, "-from", listener.Addr().String())
	second.Stdout, second.Stderr = os.Stdout, os.Stderr
	if err := second.Start(); err != nil {
		return err
	}
	return errors.Join(send(listener, snapshot), second.Wait())
}

func send(listener *net.TCPListener, snapshot []byte) error {
	if err := listener.SetDeadline(time.Now().Add(time.Minute)); err != nil {
		return err
	}
	conn, err := listener.Accept()
	if err != nil {
		return err
	}
	_, err = conn.Write(snapshot)
	return errors.Join(err, conn.Close())
}

func finish(address string) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	snapshot, err := io.ReadAll(conn)
	if err := errors.Join(err, conn.Close()); err != nil {
		return err
	}
	g, err := RestorePrimes(snapshot)
	if err != nil {
		return err
	}
	for prime := range g.All() {
		fmt.Printf("process %d: %d\n", os.Getpid(), prime)
	}
	fmt.Printf("%d primes below %d\n", g.Result(), limit)
	return nil
}
