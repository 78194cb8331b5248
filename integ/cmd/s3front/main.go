// Command s3front stands before SeaweedFS and corrects one reply, as later releases of that server do.
// Version 4.18 gives a directory the content type of a file, so Flink cannot restore a snapshot through Presto's plugin.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"time"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: s3front LISTEN_ADDRESS SERVER_ADDRESS")
	}
	// It keeps the Host header, which is signed.
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: os.Args[2]})
	proxy.ModifyResponse = func(reply *http.Response) error {
		if request := reply.Request; request.Method == http.MethodHead && reply.StatusCode == http.StatusOK && strings.HasSuffix(request.URL.Path, "/") {
			reply.Header.Set("Content-Type", "application/x-directory")
		}
		return nil
	}
	server := http.Server{Addr: os.Args[1], Handler: proxy, ReadHeaderTimeout: time.Minute}
	log.Fatal(server.ListenAndServe())
}
