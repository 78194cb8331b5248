package harness

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/integ/image"
)

const kafkaScript = `
cat >/tmp/kafka.properties <<END
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:9093
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://:9092,CONTROLLER://127.0.0.1:9093
advertised.listeners=PLAINTEXT://$POD_IP:9092
log.dirs=/tmp/kafka
log.cleaner.enable=false
auto.create.topics.enable=false
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
END
java kafka.tools.StorageTool format --config /tmp/kafka.properties --cluster-id flinkoperator-test-idA
exec java -Xmx256m -XX:+UseSerialGC kafka.Kafka /tmp/kafka.properties`

// Kafka is a real broker. Its methods fail the test on error.
type Kafka struct {
	t      testing.TB
	server server
	client *kgo.Client
}

// StartKafka starts a broker for this test, with topics of so many partitions each.
func (a *App) StartKafka(partitions map[string]int32) *Kafka {
	a.t.Helper()
	kafka := &Kafka{t: a.t, server: a.startServer("kafka", 9092, kafkaScript, corev1.EnvVar{Name: "CLASSPATH", Value: image.KafkaClassPath})}
	kafka.client = kafka.newClient()
	require.NoError(a.t, Poll(a.t.Context(), "Kafka to answer", func() error { return kafka.client.Ping(a.t.Context()) }))
	for topic, count := range partitions {
		_, err := kadm.NewClient(kafka.client).CreateTopic(a.t.Context(), count, 1, nil, topic)
		require.NoError(a.t, err)
	}
	return kafka
}

// Address is the broker's, for pods.
func (k *Kafka) Address() string { return k.server.address }

func (k *Kafka) newClient(options ...kgo.Opt) *kgo.Client {
	k.t.Helper()
	client, err := kgo.NewClient(append(options, kgo.SeedBrokers(k.Address()), kgo.Dialer(k.server.dial), kgo.DisableClientMetrics())...)
	require.NoError(k.t, err)
	k.t.Cleanup(client.Close)
	return client
}

// Send writes one record, outside any transaction.
func (k *Kafka) Send(topic, key, value string) {
	k.t.Helper()
	require.NoError(k.t, k.send(topic, key, value))
}

func (k *Kafka) send(topic, key, value string) error {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	return k.client.ProduceSync(ctx, &kgo.Record{Topic: topic, Key: []byte(key), Value: []byte(value)}).FirstErr()
}

// Feed writes record(1), record(2) and so on, twenty a second. It returns how many are written so far, and what ends the feed.
func (k *Kafka) Feed(topic string, record func(n int) (key, value string)) (written func() int, stop func()) {
	sent := &history[string]{}
	stop = k.inBackground(func(ctx context.Context) error {
		for n, ticks := 1, time.Tick(50*time.Millisecond); ctx.Err() == nil; n++ {
			key, value := record(n)
			if err := k.send(topic, key, value); err != nil {
				return err
			}
			sent.add(value)
			<-ticks
		}
		return nil
	})
	return func() int { return len(sent.all()) }, stop
}

// Consume follows a topic from its start. It returns the values seen so far.
func (k *Kafka) Consume(topic string, isolation kgo.IsolationLevel) (values func() []string) {
	k.t.Helper()
	client, seen := k.newClient(kgo.ConsumeTopics(topic), kgo.FetchIsolationLevel(isolation)), &history[string]{}
	k.inBackground(func(ctx context.Context) error {
		for fetches := client.PollFetches(ctx); ctx.Err() == nil; fetches = client.PollFetches(ctx) {
			if err := fetches.Err(); err != nil {
				return fmt.Errorf("consuming %s: %w", topic, err)
			}
			fetches.EachRecord(func(record *kgo.Record) { seen.add(string(record.Value)) })
		}
		return nil
	})
	return seen.all
}

// inBackground runs the work until it is stopped, or the test ends.
func (k *Kafka) inBackground(work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(k.t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		assert.NoError(k.t, work(ctx))
	}()
	stop = func() {
		cancel()
		<-done
	}
	k.t.Cleanup(stop)
	return stop
}

// KafkaJob returns the jar of integ/kafkajob for the application's Flink.
func (a *App) KafkaJob() []byte {
	a.t.Helper()
	jar, err := image.KafkaJob(a.t.Context(), a.env.FlinkSource(), a.flinkVersion)
	require.NoError(a.t, err)
	return jar
}
