package discover

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/appset"
)

const secretTypeLabel = "argocd.argoproj.io/secret-type"

// ErrNoClusters is the error where nothing says which clusters Argo CD has.
var ErrNoClusters = errors.New("the repository holds no cluster Secret, so its clusters are not known; " +
	"give them with --cluster FILE, or under scan.generators in rehook.yaml")

// Clusters returns Argo CD's clusters, and an error if there may be others. Where the user has given
// the cluster's objects, those are all. Otherwise they are the repository's and the rendered ones.
func (f *Finder) Clusters(rendered []Object) ([]appset.Cluster, error) {
	isOther := func(o Object) bool { return !o.IsCluster }
	secrets := slices.DeleteFunc(slices.Clone(f.Cluster), isOther)
	if len(secrets) == 0 {
		secrets = slices.Concat(slices.DeleteFunc(slices.Clone(f.others().all), isOther), rendered)
	}
	if len(secrets) == 0 && !f.ListsClusters {
		return nil, ErrNoClusters
	}
	byName := map[string]appset.Cluster{}
	var unread error
	for _, o := range secrets {
		if cluster, err := readCluster(o); err != nil {
			unread = fmt.Errorf("a cluster is not known: %w", err)
		} else if cluster.Server != "" { // without one, it is a patch
			byName[cluster.Name] = cluster
		}
	}
	var clusters []appset.Cluster
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		clusters = append(clusters, byName[name])
	}
	return clusters, unread
}

func readCluster(o Object) (appset.Cluster, error) {
	data, err := application.Data(func(application.ObjectID) ([]byte, error) { return o.readable() }, o.ObjectID)
	if err != nil {
		return appset.Cluster{}, err
	}
	secret, err := application.Decode[struct {
		Metadata struct {
			Labels      map[string]string `json:"labels"`
			Annotations map[string]string `json:"annotations"`
		} `json:"metadata"`
	}](o.Text)
	if err != nil {
		err = fmt.Errorf("%s/%s: %w", o.Kind, o.Name, err)
	}
	return appset.Cluster{
		Name: data["name"], Server: data["server"], Project: data["project"],
		Labels: secret.Metadata.Labels, Annotations: secret.Metadata.Annotations,
	}, err
}

// IsArgoCDNamespace says whether Argo CD runs in a namespace, and whether an object shows that.
// Its settings and its projects can be nowhere else.
func (f *Finder) IsArgoCDNamespace(namespace string) (is, isSure bool) {
	if slices.Contains([]string{"argocd", "argo-cd", "openshift-gitops"}, namespace) {
		return true, false
	}
	homes := f.others().argoCDNamespaces
	return homes[namespace], len(homes) > 0
}
