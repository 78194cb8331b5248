package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"path"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/integ/image"
)

const (
	bucketName  = "flink"
	s3Region    = "us-east-1"
	s3AccessKey = "flink"
	// The official entry point would spoil this key, and the server would then refuse every request.
	s3SecretKey = "my p#ss: w0rd"
)

// Only the S3 port, and that of its front, are open to other pods.
const s3Script = `s3front :8334 127.0.0.1:8333 & exec weed server -dir=/tmp -ip=127.0.0.1 -master.telemetry=false -master.electionTimeout=500ms -master.volumeSizeLimitMB=1000 \
	-volume.max=60 -volume.minFreeSpace=100MiB -s3 -s3.ip.bind=0.0.0.0 -s3.port=8333 -s3.port.iceberg=0`

// Bucket is a bucket on a real S3 server. Its methods take URLs that begin with its own, and fail the test on error.
type Bucket struct {
	URL string
	// OwnEndpoint is the server's. Presto's plugin is given that of integ/cmd/s3front.
	OwnEndpoint string

	app      *App
	plugin   image.S3Plugin
	image    string
	endpoint string
	client   *minio.Client
}

// StartBucket starts an S3 server for this test, puts its secret key into the Secret s3, and loads an image that has the plugin.
func (a *App) StartBucket(plugin image.S3Plugin) *Bucket {
	a.t.Helper()
	ctx := a.t.Context()
	server := a.startServer("s3", 8333, s3Script,
		corev1.EnvVar{Name: "AWS_ACCESS_KEY_ID", Value: s3AccessKey}, corev1.EnvVar{Name: "AWS_SECRET_ACCESS_KEY", Value: s3SecretKey})
	endpoint := server.address
	if plugin == image.Presto {
		endpoint = strings.Replace(endpoint, ":8333", ":8334", 1)
	}
	archive, err := image.LedgerWithS3(ctx, a.env.FlinkSource(), a.flinkVersion, plugin)
	require.NoError(a.t, err)
	require.NoError(a.t, a.env.Load(ctx, archive))
	a.Kubectl("create", "secret", "generic", "s3", "--from-literal=S3_SECRET_KEY="+s3SecretKey)

	transport := &http.Transport{DialContext: server.dial}
	a.t.Cleanup(transport.CloseIdleConnections)
	client, err := minio.New(server.address, &minio.Options{Creds: credentials.NewStaticV4(s3AccessKey, s3SecretKey, ""), Region: s3Region, Transport: transport})
	require.NoError(a.t, err)
	require.NoError(a.t, Poll(ctx, "the S3 server to answer", func() error {
		_, err := client.ListBuckets(ctx)
		return err
	}))
	require.NoError(a.t, client.MakeBucket(ctx, bucketName, minio.MakeBucketOptions{}))
	a.keepEmptyFolders(server)
	return &Bucket{
		URL: "s3://" + bucketName, OwnEndpoint: "http://" + server.address, app: a, plugin: plugin, image: archive.Name, endpoint: "http://" + endpoint, client: client,
	}
}

// keepEmptyFolders turns off SeaweedFS's cleaner, which loses an object that is written while it removes the folder.
func (a *App) keepEmptyFolders(filer server) {
	a.t.Helper()
	filer.port = "8888"
	request, err := http.NewRequestWithContext(a.t.Context(), http.MethodPut, "http://filer/buckets/"+bucketName+"?tagging", nil)
	require.NoError(a.t, err)
	request.Header.Set("Seaweed-X-Amz-Allow-Empty-Folders", "true")
	reply, err := (&http.Transport{DialContext: filer.dial, DisableKeepAlives: true}).RoundTrip(request)
	require.NoError(a.t, err)
	require.NoError(a.t, reply.Body.Close())
	require.Equal(a.t, http.StatusAccepted, reply.StatusCode)
}

// Spec returns what keeps checkpoints and savepoints in the bucket, with the patch over it.
func (b *Bucket) Spec(patch Patch) Patch {
	variables := []Patch{
		{"name": "ENABLE_BUILT_IN_PLUGINS", "value": b.plugin.Jar(b.app.flinkVersion)},
		{"name": "S3_SECRET_KEY", "valueFrom": Patch{"secretKeyRef": Patch{"name": "s3", "key": "S3_SECRET_KEY"}}},
		// With this, and with no provider of credentials but the settings, neither plugin looks for a cloud.
		{"name": "AWS_EC2_METADATA_DISABLED", "value": "true"},
	}
	return Overlay(Patch{
		"image":       b.image,
		"podTemplate": Patch{"spec": Patch{"containers": []Patch{{"name": "flink", "env": variables}}}},
		"flinkConfig": Patch{
			"state.checkpoints.dir":              b.URL + "/checkpoints",
			"state.savepoints.dir":               b.URL + "/savepoints",
			"s3.endpoint":                        b.endpoint,
			"s3.endpoint.region":                 s3Region,
			"s3.path.style.access":               true,
			"s3.access-key":                      s3AccessKey,
			"s3.secret-key":                      "$S3_SECRET_KEY",
			"fs.s3a.aws.credentials.provider":    "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
			"presto.s3.use-instance-credentials": false,
		},
	}, patch)
}

// SpecWithEntropy also has Flink scatter a checkpoint's files, so that its metadata is not where the setting says.
func (b *Bucket) SpecWithEntropy(patch Patch) Patch {
	return b.Spec(Overlay(Patch{"flinkConfig": Patch{"s3.entropy.key": "_entropy_", "state.checkpoints.dir": b.URL + "/_entropy_/checkpoints"}}, patch))
}

// Overlay joins two patches. Unlike applying one to the other, it keeps each nil.
func Overlay(below, above Patch) Patch {
	joined := maps.Clone(below)
	for key, value := range above {
		lower, lowerIsMap := below[key].(Patch)
		if upper, upperIsMap := value.(Patch); lowerIsMap && upperIsMap {
			value = Overlay(lower, upper)
		}
		joined[key] = value
	}
	return joined
}

func (b *Bucket) key(url string) string {
	return strings.TrimPrefix(strings.TrimPrefix(url, b.URL), "/")
}

// Put stores an object.
func (b *Bucket) Put(url string, content []byte) {
	b.app.t.Helper()
	_, err := b.client.PutObject(b.app.t.Context(), bucketName, b.key(url), bytes.NewReader(content), int64(len(content)), minio.PutObjectOptions{})
	require.NoError(b.app.t, err)
}

// Objects returns the URLs of the objects that hold the text. It leaves out the markers that stand for directories.
func (b *Bucket) Objects(text string) []string {
	b.app.t.Helper()
	var urls []string
	var failures error
	for object := range b.client.ListObjectsIter(b.app.t.Context(), bucketName, minio.ListObjectsOptions{Recursive: true}) {
		failures = errors.Join(failures, object.Err)
		if url := b.URL + "/" + object.Key; strings.Contains(url, text) && !strings.HasSuffix(url, "/") {
			urls = append(urls, url)
		}
	}
	require.NoError(b.app.t, failures)
	return urls
}

// Savepoints returns the URLs of the complete savepoints.
func (b *Bucket) Savepoints() []string {
	b.app.t.Helper()
	var savepoints []string
	for _, url := range b.Objects("/savepoint-") {
		if path.Base(url) == "_metadata" {
			savepoints = append(savepoints, strings.TrimSuffix(url, "/_metadata"))
		}
	}
	return savepoints
}

// WithdrawAccess has a bucket policy deny all reading, writing and listing in a directory, or in the whole bucket.
// It replaces an earlier withdrawal.
func (b *Bucket) WithdrawAccess(directory string) {
	b.app.t.Helper()
	const arn = "arn:aws:s3:::" + bucketName
	// SeaweedFS takes a listing's prefix for its resource. The bucket itself stays open, so that the policy can be removed.
	policy, err := json.Marshal(Patch{"Version": "2012-10-17", "Statement": []Patch{
		{"Effect": "Deny", "Principal": "*", "Action": "s3:*", "Resource": arn + "/" + b.key(directory) + "*"},
	}})
	require.NoError(b.app.t, err)
	require.NoError(b.app.t, b.client.SetBucketPolicy(b.app.t.Context(), bucketName, string(policy)))
}

// RestoreAccess undoes WithdrawAccess.
func (b *Bucket) RestoreAccess() {
	b.app.t.Helper()
	require.NoError(b.app.t, b.client.SetBucketPolicy(b.app.t.Context(), bucketName, ""))
}
