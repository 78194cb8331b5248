//go:build bench

package bench

import (
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"
)

// serviceIP is where the name of every Service leads. An operator so keeps a connection for each, as it does in a cluster.
var serviceIP = [4]byte{127, 0, 86, 1}

// serveServices starts the JobManagers and a name server, and returns a resolv.conf that uses it.
func serveServices(b *testing.B) (_ *jobManagers, resolvConf string) {
	listener, resolvConf := listenForServices(b)
	return serveJobManagers(b, listener), resolvConf
}

func listenForServices(b *testing.B) (_ net.Listener, resolvConf string) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: serviceIP[:], Port: 8081})
	require.NoError(b, err)
	socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: serviceIP[:], Port: 53})
	require.NoError(b, err)
	require.NoError(b, socket.SetReadBuffer(8<<20))
	b.Cleanup(func() { _ = socket.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			size, client, err := socket.ReadFrom(packet)
			if err != nil {
				return
			}
			// A client asks again for a reply that is lost.
			_, _ = socket.WriteTo(resolve(packet[:size]), client)
		}
	}()
	resolvConf = filepath.Join(b.TempDir(), "resolv.conf")
	require.NoError(b, os.WriteFile(resolvConf, []byte("nameserver "+net.IP(serviceIP[:]).String()+"\n"), 0o600))
	return listener, resolvConf
}

func resolve(query []byte) []byte {
	var message dnsmessage.Message
	if message.Unpack(query) != nil || len(message.Questions) != 1 {
		return nil
	}
	message.Response, message.Authoritative = true, true
	if question := message.Questions[0]; question.Type == dnsmessage.TypeA {
		message.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}, Body: &dnsmessage.AResource{A: serviceIP}}}
	}
	reply, _ := message.Pack()
	return reply
}
