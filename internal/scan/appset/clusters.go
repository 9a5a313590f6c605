package appset

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Cluster is what a cluster Secret of Argo CD says, without its credentials.
type Cluster struct {
	Name, Server, Project string
	Labels, Annotations   map[string]string
}

// Argo CD's own cluster needs no Secret.
const (
	ownName   = "in-cluster"
	ownServer = "https://kubernetes.default.svc"
)

// hiddenAnnotations are not handed to templates. The last applied configuration holds the credentials.
var hiddenAnnotations = []string{
	"kubectl.kubernetes.io/last-applied-configuration", "argocd.argoproj.io/tracking-id",
	"argocd.argoproj.io/installation-id", "argocd.argoproj.io/refresh", "argocd.argoproj.io/hydrate",
}

type clusterGenerator struct {
	Selector metav1.LabelSelector `json:"selector"`
	Values   map[string]string    `json:"values"`
	FlatList bool                 `json:"flatList"`
}

func (e *expansion) clusters(g *clusterGenerator) ([]object, error) {
	selector, err := metav1.LabelSelectorAsSelector(&g.Selector)
	if err != nil {
		return nil, err
	}
	var known []Cluster
	known, e.unknownClusters = e.Clusters()
	var all []object
	for _, cluster := range known {
		if selector.Matches(labels.Set(cluster.Labels)) {
			all = append(all, e.clusterParameters(cluster))
		}
	}
	if selector.Empty() && !slices.ContainsFunc(known, func(c Cluster) bool { return c.Server == ownServer }) {
		all = append(all, object{"name": ownName, "nameNormalized": ownName, "server": ownServer, "project": ""})
	}
	e.matchesCluster = e.matchesCluster || len(all) > 0
	e.asksForClusters = true
	if err := e.addValues(all, g.Values); err != nil || !g.FlatList {
		return all, err
	}
	return []object{{"clusters": all}}, nil
}

func (e *expansion) clusterParameters(c Cluster) object {
	parameters := object{"name": c.Name, "nameNormalized": normalize(c.Name), "server": c.Server, "project": c.Project}
	annotations := maps.Clone(c.Annotations)
	for _, key := range hiddenAnnotations {
		delete(annotations, key)
	}
	metadata := object{"labels": c.Labels}
	if len(c.Annotations) > 0 {
		metadata["annotations"] = annotations
	}
	parameters["metadata"] = metadata
	return e.inLanguage(parameters)
}
