// Command s3front stands before SeaweedFS and corrects one reply.
// S3 has no object for a directory. Version 4.18 answers as if there were an empty file, so Flink cannot restore a snapshot through Presto's plugin.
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
		_, key, _ := strings.Cut(strings.TrimPrefix(reply.Request.URL.Path, "/"), "/")
		if reply.Request.Method == http.MethodHead && reply.StatusCode == http.StatusOK && strings.HasSuffix(key, "/") {
			reply.StatusCode = http.StatusNotFound
		}
		return nil
	}
	server := http.Server{Addr: os.Args[1], Handler: proxy, ReadHeaderTimeout: time.Minute}
	log.Fatal(server.ListenAndServe())
}
