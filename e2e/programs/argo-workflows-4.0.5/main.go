// Command workflow-controller runs the controller of Argo Workflows 4.0.5 on the cluster of KUBECONFIG.
// The released command listens on every interface, and this one on none.
package main

import (
	"context"
	"log"
	"os"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/argoproj/argo-workflows/v4/pkg/client/clientset/versioned"
	"github.com/argoproj/argo-workflows/v4/util/logging"
	"github.com/argoproj/argo-workflows/v4/workflow/common"
	"github.com/argoproj/argo-workflows/v4/workflow/controller"
)

func main() {
	const (
		namespace = "default"
		workers   = 4
	)
	ctx := logging.WithLogger(context.Background(), logging.NewSlogLogger(logging.Info, logging.Text))
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	c, err := controller.NewWorkflowController(ctx, config, kubernetes.NewForConfigOrDie(config),
		versioned.NewForConfigOrDie(config), namespace, "", "", "", "text", common.ConfigMapName, false)
	if err != nil {
		log.Fatal(err)
	}
	c.Run(ctx, workers, workers, workers, workers, workers)
}
