// Command webhook is a mutating admission webhook that puts a sidecar in front of Flink's container, as a service mesh would.
// Its certificate and key are in the variables CERTIFICATE and KEY.
package main

import (
	"crypto/tls"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

func main() {
	certificate, err := tls.X509KeyPair([]byte(os.Getenv("CERTIFICATE")), []byte(os.Getenv("KEY")))
	if err != nil {
		log.Fatal(err)
	}
	server := http.Server{
		Addr: ":8443", TLSConfig: &tls.Config{Certificates: []tls.Certificate{certificate}}, ReadHeaderTimeout: time.Minute,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if err := admit(w, r); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
			}
		}),
	}
	log.Fatal(server.ListenAndServeTLS("", ""))
}

func admit(w http.ResponseWriter, r *http.Request) error {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		return err
	}
	var deployment appsv1.Deployment
	if err := json.Unmarshal(review.Request.Object.Raw, &deployment); err != nil {
		return err
	}
	patch, err := json.Marshal([]map[string]any{{"op": "add", "path": "/spec/template/spec/containers/0", "value": corev1.Container{
		Name: "sidecar", Image: deployment.Spec.Template.Spec.Containers[0].Image, ImagePullPolicy: corev1.PullIfNotPresent,
		Command: []string{"bash", "-c", "trap exit TERM; sleep infinity & wait"},
	}}})
	if err != nil {
		return err
	}
	review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true, Patch: patch, PatchType: new(admissionv1.PatchTypeJSONPatch)}
	return json.NewEncoder(w).Encode(review)
}
