package cluster

import (
	"crypto/rand"
	"errors"
	"net"
	"os"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// nodeKubeconfig is for the programs inside the node's network namespace.
const nodeKubeconfig = "node.kubeconfig"

// writeCredentials writes the keys and kubeconfigs that integ/cmd/node expects in its folder.
func writeCredentials(state stateDir, hostAddress string) error {
	kubernetesService := net.IPv4(10, 202, 0, 1)
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", []net.IP{kubernetesService},
		[]string{"kubernetes.default.svc", "kubernetes.default.svc.cluster.local"})
	if err != nil {
		return err
	}
	serviceAccountKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	token := rand.Text()
	kubeconfig := func(address string) clientcmdapi.Config {
		return clientcmdapi.Config{
			Clusters:       map[string]*clientcmdapi.Cluster{"local": {Server: "https://" + address, CertificateAuthorityData: certificate}},
			AuthInfos:      map[string]*clientcmdapi.AuthInfo{"admin": {Token: token}},
			Contexts:       map[string]*clientcmdapi.Context{"local": {Cluster: "local", AuthInfo: "admin"}},
			CurrentContext: "local",
		}
	}
	return errors.Join(
		os.WriteFile(state.path("tls.crt"), certificate, 0o600),
		os.WriteFile(state.path("tls.key"), key, 0o600),
		os.WriteFile(state.path("service-account.key"), serviceAccountKey, 0o600),
		os.WriteFile(state.path("tokens.csv"), []byte(token+",admin,admin,system:masters\n"), 0o600),
		clientcmd.WriteToFile(kubeconfig(hostAddress), state.kubeconfig()),
		clientcmd.WriteToFile(kubeconfig("127.0.0.1:6443"), state.path(nodeKubeconfig)),
	)
}
