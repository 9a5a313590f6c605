package kubelet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func isHelper(pod *corev1.Pod) bool {
	return pod.Labels["app.kubernetes.io/managed-by"] == "rehook" && runsOnce(pod)
}

// runSteps executes a helper's containers in order, and reports whether all succeeded.
func (w *podWorker) runSteps(alive context.Context, run *Run) bool {
	log := func(text string) { w.locked(func() { run.Output += text }) }
	if err := w.steps(alive, log); err != nil {
		log(err.Error() + "\n")
		return false
	}
	return true
}

func (w *podWorker) steps(alive context.Context, log func(string)) error {
	if system := w.pod.Spec.NodeSelector[corev1.LabelOSStable]; system != "" && system != "linux" {
		return fmt.Errorf("kubectl's image does not run on a %s node", system)
	}
	dir, err := os.MkdirTemp(w.cluster.Dir, "pod-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	token, err := w.token(alive)
	if err != nil {
		return err
	}
	sandbox := sandbox{cluster: w.clusterOf(w.pod.Namespace), dir: dir, namespace: w.pod.Namespace, token: token}
	if err := sandbox.prepare(); err != nil {
		return err
	}
	for _, container := range slices.Concat(w.pod.Spec.InitContainers, w.pod.Spec.Containers) {
		var env map[string]string
		if !w.await(alive, func() string {
			if env, err = w.environment(alive, container); err != nil {
				return err.Error()
			}
			return ""
		}) {
			return errors.New("the pod was deleted")
		}
		words := slices.Concat(container.Command, container.Args)
		for i, word := range words {
			words[i] = expandVariables(word, env)
		}
		log("$ " + strings.Join(words, " ") + "\n")
		if len(container.Command) == 0 || words[0] != "kubectl" {
			return fmt.Errorf("container %s: a helper's command must be kubectl", container.Name)
		}
		output, err := sandbox.kubectl(alive, env, words[1:]).CombinedOutput()
		log(string(output))
		if err != nil {
			w.failedContainer = container.Name
			return fmt.Errorf("container %s: %w", container.Name, err)
		}
	}
	return nil
}

// token returns what a kubelet would mount: a token that is void once the pod or its account is gone.
func (w *podWorker) token(ctx context.Context) (string, error) {
	accounts := w.cluster.Client.CoreV1().ServiceAccounts(w.pod.Namespace)
	// Admission adds the token's volume unless the pod or its account opts out.
	if !slices.ContainsFunc(w.pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Projected != nil }) {
		return "", errors.New("the pod mounts no token")
	}
	request, err := accounts.CreateToken(ctx, w.pod.Spec.ServiceAccountName, &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{BoundObjectRef: &authenticationv1.BoundObjectReference{
			APIVersion: "v1", Kind: "Pod", Name: w.pod.Name, UID: w.pod.UID,
		}},
	}, metav1.CreateOptions{})
	if err != nil {
		return "", fmt.Errorf("requesting the pod's token: %w", err)
	}
	return request.Status.Token, nil
}
