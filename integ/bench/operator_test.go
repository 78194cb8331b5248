//go:build bench

package bench

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

var profiled = flag.Bool("pprof", false, "have our operator serve its profiles on port 10254")

// subject is an operator with its settings.
type subject struct {
	name   string
	isPeer bool
	// settings are the keys under "operator".
	settings string
}

// Our operator's pod has this setting as a flag.
var ours = subject{name: "flinkoperator", settings: "leaderElection: true"}

func subjects() []subject {
	if harness.PeerBinary() == "" {
		return []subject{ours}
	}
	return []subject{ours, {name: "lyft", isPeer: true}, {name: "lyft-tuned", isPeer: true, settings: "resyncPeriod: 1s"}}
}

// operator is a subject's binary as its own process. It finds Services by name, as it does in a pod.
type operator struct {
	subject
	b           *testing.B
	arguments   []string
	environment []string
	log         *os.File
	command     *exec.Cmd
}

// prepareOperator does all that comes before start, so that none of it is measured. Ours has the permissions of deploy/rbac.yaml.
func prepareOperator(b *testing.B, env *harness.Env, subject subject, resolvConf string) *operator {
	dir := b.TempDir()
	binary, config := harness.PeerBinary(), filepath.Join(dir, "config.yaml")
	token := env.Config.BearerToken
	if !subject.isPeer {
		subject.settings += fmt.Sprint(", pprof: ", *profiled)
		binary = filepath.Join(dir, "flinkoperator")
		require.NoError(b, host.BuildStatic(b.Context(), "./cmd/flinkoperator", binary))
		request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
		reply, err := env.Kube.CoreV1().ServiceAccounts(harness.OperatorNamespace).CreateToken(b.Context(), "flinkoperator", request, metav1.CreateOptions{})
		require.NoError(b, err)
		token = reply.Status.Token
	}
	require.NoError(b, os.WriteFile(config, []byte("operator: {"+subject.settings+"}\n"), 0o600))
	return prepareProcess(b, env, subject, resolvConf, token, binary, "--config", config)
}

func prepareProcess(b *testing.B, env *harness.Env, subject subject, resolvConf, token string, command ...string) *operator {
	kubeconfig := filepath.Join(b.TempDir(), "kubeconfig")
	require.NoError(b, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"api": {Server: env.Config.Host, CertificateAuthorityData: env.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"operator": {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{"api": {Cluster: "api", AuthInfo: "operator", Namespace: harness.OperatorNamespace}},
		CurrentContext: "api",
	}, kubeconfig))
	server, err := url.Parse(env.Config.Host)
	require.NoError(b, err)
	log, err := os.CreateTemp("", "flinkoperator-bench-*.log")
	require.NoError(b, err)

	o := &operator{
		subject: subject, b: b, log: log, environment: []string{"KUBECONFIG=" + kubeconfig, "KUBERNETES_SERVICE_HOST=" + server.Hostname(), "PATH=" + os.Getenv("PATH")},
		arguments: append([]string{"--mount", "sh", "-ec", `mount --bind "$0" /etc/resolv.conf; exec "$@"`, resolvConf}, command...),
	}
	b.Cleanup(func() {
		if o.command != nil {
			// The end of the benchmark's context has killed it.
			_ = o.command.Wait()
		}
		if _ = log.Close(); b.Failed() {
			b.Log("the operator's log is", log.Name())
		} else {
			_ = os.Remove(log.Name())
		}
	})
	return o
}

// start returns once the operator says that it is ready.
func (o *operator) start() {
	o.command = exec.CommandContext(o.b.Context(), "unshare", o.arguments...)
	o.command.Env, o.command.Stdout, o.command.Stderr = o.environment, o.log, o.log
	require.NoError(o.b, o.command.Start())
	path := "/readyz"
	if o.isPeer {
		path = "/healthcheck"
	}
	require.NoError(o.b, harness.Poll(o.b.Context(), "the operator", func() error {
		_, err := o.get(path)
		return err
	}))
}

func (o *operator) stop() {
	signal := syscall.SIGTERM
	if o.isPeer {
		// It ignores SIGTERM.
		signal = syscall.SIGKILL
	}
	require.NoError(o.b, o.command.Process.Signal(signal))
	if err := o.command.Wait(); !o.isPeer {
		require.NoError(o.b, err)
	}
	o.command = nil
}

func (o *operator) get(path string) (string, error) {
	request, err := http.NewRequestWithContext(o.b.Context(), http.MethodGet, "http://127.0.0.1:10254"+path, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s", path, response.Status)
	}
	page, err := io.ReadAll(response.Body)
	return string(page), err
}

func (o *operator) procFile(name string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", o.command.Process.Pid, name))
	require.NoError(o.b, err)
	return string(text)
}

var anonymousMemory = regexp.MustCompile(`RssAnon:\s*(\d+) kB`)

func (o *operator) anonymousMebibytes() float64 {
	match := anonymousMemory.FindStringSubmatch(o.procFile("status"))
	require.NotNil(o.b, match, "the operator has exited")
	return number(o.b, match[1]) / 1024
}

// watchPeak returns a function that tells the most memory that the running operator has had since.
func (o *operator) watchPeak() (end func() float64) {
	done, peak := make(chan struct{}), make(chan float64)
	go func() {
		for most := 0.0; ; {
			select {
			case <-done:
				peak <- most
				return
			case <-time.After(200 * time.Millisecond):
				most = max(most, o.anonymousMebibytes())
			}
		}
	}()
	return sync.OnceValue(func() float64 {
		close(done)
		return <-peak
	})
}

func (o *operator) cpuTime() time.Duration { return cpuTimeIn(o.b, o.procFile("stat")) }

// cpuTimeIn adds the user and system time, which the kernel counts in hundredths of a second.
func cpuTimeIn(b *testing.B, stat string) time.Duration {
	fields := strings.Fields(stat)
	return time.Duration(number(b, fields[13])+number(b, fields[14])) * 10 * time.Millisecond
}

var requestCount = regexp.MustCompile(`(?m)^flinkoperator_kubernetes_requests_total(\{.*\}) (\S+)$`)

// requests returns our operator's own count of its requests to the API server, in all and by kind.
func (o *operator) requests() (total float64, byKind map[string]float64) {
	page, err := o.get("/metrics")
	require.NoError(o.b, err)
	byKind = map[string]float64{}
	for _, match := range requestCount.FindAllStringSubmatch(page, -1) {
		byKind[match[1]] = number(o.b, match[2])
		total += byKind[match[1]]
	}
	require.NotEmpty(o.b, byKind, "the operator counts no requests")
	return total, byKind
}

// writes returns our operator's own count of them. It leaves in the renewals of its Lease, which are few.
func (o *operator) writes() (total float64) {
	_, byKind := o.requests()
	for kind, count := range byKind {
		if !strings.Contains(kind, `"GET"`) {
			total += count
		}
	}
	return total
}

func number(b *testing.B, text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	require.NoError(b, err)
	return value
}
