package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"

	"github.com/flinkoperator/flinkoperator/integ/image"
)

// server is a pod of image.Servers that lasts as long as one test.
type server struct {
	env  *Env
	pod  string
	port string
	// address is its IP and port, for other pods.
	address string
}

// startServer returns once the pod has an address. The script finds its own IP in $POD_IP.
func (a *App) startServer(name string, port int, script string, variables ...corev1.EnvVar) server {
	a.t.Helper()
	ctx := a.t.Context()
	archive, err := image.Servers(ctx, a.env.FlinkSource(), Flink1)
	require.NoError(a.t, err)
	require.NoError(a.t, a.env.Load(ctx, archive))

	// It lives in another namespace, so that the application's holds only the application.
	pods := a.env.Kube.CoreV1().Pods(metav1.NamespaceDefault)
	ownIP := corev1.EnvVar{Name: "POD_IP", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "status.podIP"}}}
	pod, err := pods.Create(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: a.Namespace + "-" + name}, Spec: corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Containers:    []corev1.Container{{Name: name, Image: archive.Name, Command: []string{"bash", "-ec", script}, Env: append(variables, ownIP)}},
	}}, metav1.CreateOptions{})
	require.NoError(a.t, err)
	started := server{env: a.env, pod: pod.Name, port: strconv.Itoa(port)}
	a.t.Cleanup(func() {
		ctx := context.WithoutCancel(ctx)
		if a.t.Failed() {
			dir := filepath.Join(a.env.Root, "integ", "artifacts", a.Namespace)
			assert.NoError(a.t, errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, name+".log"), []byte(a.env.podLogs(ctx, pod)), 0o644)))
		}
		assert.NoError(a.t, pods.Delete(ctx, started.pod, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}))
	})
	require.NoError(a.t, Poll(ctx, "an address for "+name, func() (err error) {
		if pod, err = pods.Get(ctx, started.pod, metav1.GetOptions{}); err == nil && pod.Status.PodIP == "" {
			return fmt.Errorf("its status is %+v", pod.Status)
		}
		return err
	}))
	started.address = net.JoinHostPort(pod.Status.PodIP, started.port)
	return started
}

// dial connects this machine to the server, whatever address is asked for.
// Each connection is a port-forward of its own, because client-go's forwarder drops all when one is reset.
func (s server) dial(context.Context, string, string) (net.Conn, error) {
	transport, upgrader, err := spdy.RoundTripperFor(s.env.Config)
	if err != nil {
		return nil, err
	}
	url := s.env.Kube.CoreV1().RESTClient().Post().Namespace(metav1.NamespaceDefault).Resource("pods").Name(s.pod).SubResource("portforward").URL()
	tunnel, _, err := spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, url).Dial(portforward.PortForwardProtocolV1Name)
	if err != nil {
		return nil, err
	}
	// The kubelet connects once it has both streams.
	var stream io.ReadWriter
	for _, streamType := range []string{corev1.StreamTypeError, corev1.StreamTypeData} {
		headers := http.Header{}
		headers.Set(corev1.StreamType, streamType)
		headers.Set(corev1.PortHeader, s.port)
		headers.Set(corev1.PortForwardRequestIDHeader, "0")
		if stream, err = tunnel.CreateStream(headers); err != nil {
			return nil, errors.Join(err, tunnel.Close())
		}
	}
	near, far := net.Pipe()
	relay := func(to io.Writer, from io.Reader) {
		_, _ = io.Copy(to, from)
		_, _ = far.Close(), tunnel.Close()
	}
	go relay(stream, far)
	go relay(far, stream)
	return near, nil
}
