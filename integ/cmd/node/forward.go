//go:build linux

package main

import (
	"context"
	"io"
	"log"
	"net"
	"os"
)

// forwardToAPIServer relays connections from a socket in the host's network namespace.
func forwardToAPIServer(ctx context.Context, socket *os.File, address string) error {
	listener, err := net.FileListener(socket)
	if err != nil {
		return err
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				log.Fatal(err)
			}
			go relay(ctx, client, address)
		}
	}()
	// The listener holds a copy, which the components do not inherit.
	return socket.Close()
}

func relay(ctx context.Context, client net.Conn, address string) {
	defer func() { _ = client.Close() }()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		log.Print(err)
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}
