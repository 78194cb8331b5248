package image

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// KafkaClassPath finds the broker in the image of Servers.
const KafkaClassPath = "/" + kafkaDir + "/*"

const kafkaDir = "opt/kafka"

var kafkaBroker = []host.Artifact{
	{Group: "org.apache.kafka", Name: "kafka_2.13", Version: "3.9.1"},
	// The broker brings no logger of its own.
	{Group: "org.slf4j", Name: "slf4j-simple", Version: "1.7.36"},
}

// Servers builds the image that holds a Kafka broker and the S3 server SeaweedFS. It takes Java and the C library from a Flink image.
func Servers(ctx context.Context, source FlinkSource, flinkVersion string) (Archive, error) {
	base, err := source.base(ctx, flinkVersion)
	if err != nil {
		return Archive{}, err
	}
	binary, err := buildCommand(ctx, "./integ/cmd/s3front")
	if err != nil {
		return Archive{}, err
	}
	front, err := os.ReadFile(binary)
	if err != nil {
		return Archive{}, err
	}
	return cachedImage("flinkoperator-test-servers:dev", fmt.Append(nil, sha256.Sum256(front), base.path, kafkaBroker, seaweedCondaPackage, quickJVM), func() (v1.Image, error) {
		jars, err := host.MavenClasspath(ctx, kafkaBroker...)
		if err != nil {
			return nil, err
		}
		files, err := filesIn(kafkaDir, jars)
		if err != nil {
			return nil, err
		}
		files["usr/bin/s3front"] = front
		if files["usr/bin/weed"], err = seaweedFS(ctx); err != nil {
			return nil, err
		}
		layer, err := tarOf(0, files)
		if err != nil {
			return nil, err
		}
		flink, err := base.open()
		if err != nil {
			return nil, err
		}
		return extended(flink, []string{quickJVM}, layer)
	})
}

// filesIn reads files of this machine into a folder of a layer.
func filesIn(dir string, paths []string) (map[string][]byte, error) {
	files := map[string][]byte{dir + "/": nil}
	for _, file := range paths {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		files[path.Join(dir, filepath.Base(file))] = content
	}
	return files, nil
}
