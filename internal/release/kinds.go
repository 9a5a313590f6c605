package release

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// API groups that the model knows.
const (
	GroupRBAC     = "rbac.authorization.k8s.io"
	GroupArgo     = "argoproj.io"
	groupCRDs     = "apiextensions.k8s.io"
	groupStorage  = "storage.k8s.io"
	groupPriority = "scheduling.k8s.io"
	groupCerts    = "cert-manager.io"
	groupExternal = "external-secrets.io"
	groupSealed   = "bitnami.com"
)

// clusterKinds lists Kubernetes' own API groups, each with its cluster-scoped kinds.
var clusterKinds = map[string][]string{
	"":        {"Namespace", "Node", "PersistentVolume"},
	GroupRBAC: {"ClusterRole", "ClusterRoleBinding"},
	groupCRDs: {"CustomResourceDefinition"},
	"admissionregistration.k8s.io": {
		"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "ValidatingAdmissionPolicy",
		"ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
	},
	"apiregistration.k8s.io":       {"APIService"},
	"certificates.k8s.io":          {"CertificateSigningRequest", "ClusterTrustBundle"},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"networking.k8s.io":            {"IngressClass", "IPAddress", "ServiceCIDR"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodSecurityPolicy"},
	"extensions":                   {"PodSecurityPolicy"},
	"resource.k8s.io":              {"DeviceClass", "ResourceSlice"},
	groupPriority:                  {"PriorityClass"},
	groupStorage: {
		"StorageClass", "CSIDriver", "CSINode", "VolumeAttachment", "VolumeAttributesClass",
	},

	"apps": nil, "autoscaling": nil, "batch": nil, "coordination.k8s.io": nil, "discovery.k8s.io": nil,
	"events.k8s.io": nil,
}

var customClusterKinds = []string{
	"SecurityContextConstraints", "ClusterWorkflowTemplate", "GatewayClass", "VolumeSnapshotClass",
	"VolumeSnapshotContent",
}

func isClusterKind(group, kind string) bool {
	if kinds, builtIn := clusterKinds[group]; builtIn {
		return slices.Contains(kinds, kind)
	}
	return group == groupCerts && kind == "ClusterIssuer" || group == groupExternal && kind == "ClusterSecretStore" ||
		slices.Contains(customClusterKinds, kind)
}

// IsClusterScoped also asks the release's CRDs, and else goes by the naming convention.
func (r *Release) IsClusterScoped(o *Object) bool {
	if isClusterKind(o.Group, o.Kind) || !o.IsCustom() {
		return isClusterKind(o.Group, o.Kind)
	}
	isNamedSo := o.origin.Namespace == "" && strings.HasPrefix(o.Kind, "Cluster") && o.Kind != "Cluster"
	// This spares parsing megabytes of schemas for one word.
	mayBeCluster := func(crd *Object) bool { return !crd.UnreadHas("\n  scope: Namespaced\n") }
	if !isNamedSo && !slices.ContainsFunc(r.crds[o.Group], mayBeCluster) {
		return false
	}
	if crd := r.Definition(o); crd != nil {
		return yaml.Text(crd.Get("spec", "scope")) == "Cluster"
	}
	return isNamedSo
}

// Is reports whether the key is of the API group and one of the kinds.
func (k Key) Is(group string, kinds ...string) bool {
	return k.Group == group && slices.Contains(kinds, k.Kind)
}

// IsCustom reports whether the kind comes from a CRD.
func (k Key) IsCustom() bool {
	_, builtIn := clusterKinds[k.Group]
	return !builtIn
}

// IsJob reports whether it is a Job.
func (k Key) IsJob() bool { return k.Is("batch", "Job") }

// IsWorkflow reports whether it is an Argo Workflow.
func (k Key) IsWorkflow() bool { return k.Is(GroupArgo, "Workflow") }

// IsRunnable reports whether it runs to an end, which later hooks wait for.
func (k Key) IsRunnable() bool { return k.IsJob() || k.Is("", "Pod") || k.IsWorkflow() }

// IsWorkload reports whether it keeps pods running, or goes on starting them.
func (k Key) IsWorkload() bool {
	return k.Is("apps", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet") ||
		k.Is("extensions", "Deployment", "DaemonSet", "ReplicaSet") || k.Is("", "ReplicationController") ||
		k.Is("batch", "CronJob") || k.Is(GroupArgo, "Rollout", "CronWorkflow") ||
		k.Is("apps.openshift.io", "DeploymentConfig")
}

// IsCRD reports whether it is a CustomResourceDefinition.
func (k Key) IsCRD() bool { return k.Is(groupCRDs, "CustomResourceDefinition") }

// IsSecret reports whether it is a Secret.
func (k Key) IsSecret() bool { return k.Is("", "Secret") }

// IsConfig reports whether it is a Secret or a ConfigMap.
func (k Key) IsConfig() bool { return k.Is("", "Secret", "ConfigMap") }

// IsClaim reports whether it is a PersistentVolumeClaim.
func (k Key) IsClaim() bool { return k.Is("", "PersistentVolumeClaim") }

// IsIngress reports whether it is an Ingress.
func (k Key) IsIngress() bool { return k.Is("networking.k8s.io", "Ingress") }

// IsAccount reports whether it is a ServiceAccount.
func (k Key) IsAccount() bool { return k.Is("", "ServiceAccount") }

// IsRole reports whether it is a Role or a ClusterRole.
func (k Key) IsRole() bool { return k.Is(GroupRBAC, "Role", "ClusterRole") }

// IsBinding reports whether it is a RoleBinding or a ClusterRoleBinding.
func (k Key) IsBinding() bool { return k.Is(GroupRBAC, "RoleBinding", "ClusterRoleBinding") }

// IsWebhook reports whether it configures admission webhooks.
func (k Key) IsWebhook() bool {
	return k.Is("admissionregistration.k8s.io", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
}

// IsRBAC reports whether it is an account, a role or a binding.
func (k Key) IsRBAC() bool { return k.IsAccount() || k.IsRole() || k.IsBinding() }

// IsPriorityClass reports whether it is a PriorityClass.
func (k Key) IsPriorityClass() bool { return k.Is(groupPriority, "PriorityClass") }

// DeletionCascades reports whether more goes with it: a volume's files, a namespace's objects, a CRD's resources.
func (k Key) DeletionCascades() bool {
	return k.Is("", "PersistentVolumeClaim", "PersistentVolume", "Namespace") || k.IsCRD()
}

// IsPassive reports whether nothing happens in the cluster when it is created.
func (k Key) IsPassive() bool {
	return k.IsRBAC() || k.IsConfig() || k.DeletionCascades() || k.IsPriorityClass()
}

// HasFixedName reports whether the name is the object's meaning, so that a renamed one would be another thing.
func (k Key) HasFixedName() bool {
	return k.Is("", "Namespace") || k.IsCRD() || k.Is("apiregistration.k8s.io", "APIService") ||
		k.Is(groupStorage, "CSIDriver") || k.IsAccount() && k.Name == DefaultAccount
}

// IsDisposable reports whether a hook may be deleted where Helm would leave it, since all that it is stands in its
// manifest.
func (k Key) IsDisposable() bool { return k.IsRunnable() || k.IsRBAC() }

// HoldsData reports whether deleting the object may lose something. A kind that is not known to hold none counts.
func (o *Object) HoldsData() bool {
	if o.Is("apps", "StatefulSet") {
		return yaml.Text(o.Get("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")) == "Delete"
	}
	return !o.IsDisposable() && !o.IsWorkload() && !o.IsPriorityClass() && !o.IsSetting() &&
		!o.Is("", "Service", "LimitRange", "ResourceQuota", "PodTemplate")
}

// IsSetting reports whether it only steers the cluster, as a webhook, an Ingress or an autoscaler does.
// One that outlived its release could block the cluster.
func (k Key) IsSetting() bool { return slices.Contains(settingGroups, k.Group) && !k.IsWorkload() }

var settingGroups = []string{"admissionregistration.k8s.io", "apiregistration.k8s.io", "autoscaling", "extensions",
	"networking.k8s.io", "policy"}

var taskKind = Pattern(
	`(Run|Job|Task|Backup|Snapshot|Restore|Migration|Request|Execution|Test|Check|SparkApplication)$`)

// IsTask reports whether it is a custom resource whose name says that it acts once, when it is created.
func (k Key) IsTask() bool { return k.IsCustom() && taskKind().MatchString(k.Kind) }

// MaxNameLength returns the longest valid name. Controllers put some names in labels, or add to them.
func (k Key) MaxNameLength() int {
	switch {
	case k.Is("batch", "CronJob"), k.Is("apps", "StatefulSet"), k.Is(GroupArgo, "CronWorkflow"):
		return 52
	case k.IsRunnable(), k.Is("", "Service", "Namespace"), k.IsCustom():
		return 63
	}
	return 253
}

// IsNetworkPolicy finds what serves a pod by selecting it, with no reference to follow.
func (k Key) IsNetworkPolicy() bool {
	return k.Kind == "NetworkPolicy" || k.Kind == "CiliumNetworkPolicy"
}
