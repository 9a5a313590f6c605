package release

import (
	"cmp"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// Relation says what a reference means to the object that holds it.
type Relation int

// The relations.
const (
	Requires   Relation = iota // it does not work without the target
	MayUse                     // it works without
	Grants                     // a binding's subject
	Permits                    // a role's resourceNames
	Makes                      // a controller creates the target from it
	Addresses                  // it names a Service
	PermitsUse                 // resourceNames with the verb "use", as for pod security policies
)

// Ref is one reference.
type Ref struct {
	Target   Key
	Relation Relation

	name   *yaml.Node // nil where the reference is implied
	prefix string     // what stands before the name in that scalar
	list   *yaml.Node // the resourceNames that hold it
}

// Refs returns the object's references.
func (o *Object) Refs() []Ref { return o.refs }

// IsNeed reports whether the holder wants the target to be there.
func (ref Ref) IsNeed() bool {
	return ref.Relation == Requires || ref.Relation == MayUse || ref.Relation == PermitsUse
}

const claimKind = "PersistentVolumeClaim"

// refReader collects the references of one object.
type refReader struct {
	namespace string
	refs      []Ref
}

func (r *Release) readRefs(o *Object) []Ref {
	in := refReader{namespace: cmp.Or(o.Namespace, r.Namespace)}
	switch {
	case o.PodSpec() != nil:
		in.pod(o.PodSpec())
		for _, claim := range yaml.Items(o.Get("spec", "volumeClaimTemplates")) {
			in.claim(yaml.Get(claim, "spec"))
			// A StatefulSet takes over the claim TEMPLATE-NAME-ORDINAL.
			for _, member := range r.numberedClaims[in.key("", claimKind,
				yaml.Text(claim, "metadata", "name")+"-"+o.Name+"-")] {
				in.refs = append(in.refs, Ref{Target: in.key("", claimKind, member), Relation: MayUse})
			}
		}
		in.add(Addresses, "", "Service", o.Get("spec", "serviceName"))
	case o.IsAccount():
		in.each(Requires, "Secret", o.Get("imagePullSecrets"))
		in.each(MayUse, "Secret", o.Get("secrets"))
	case o.IsSecret():
		in.add(Requires, "", "ServiceAccount", o.Get("metadata", "annotations", "kubernetes.io/service-account.name"))
	case o.IsClaim():
		in.claim(o.Get("spec"))
	case o.IsBinding():
		in.binding(o)
	case o.IsRole():
		in.role(o)
	case o.IsWebhook():
		for _, webhook := range yaml.Items(o.Get("webhooks")) {
			in.namespaced(Addresses, "Service", yaml.Get(webhook, "clientConfig", "service"))
		}
	case o.Is("apiregistration.k8s.io", "APIService"):
		in.namespaced(Addresses, "Service", o.Get("spec", "service"))
	case o.ProvidesSecrets():
		in.secretMaker(o)
	}
	return in.refs
}

func (in *refReader) key(group, kind, name string) Key {
	if isClusterKind(group, kind) {
		return Key{Group: group, Kind: kind, Name: name}
	}
	return Key{Group: group, Kind: kind, Namespace: in.namespace, Name: name}
}

func (in *refReader) add(relation Relation, group, kind string, name *yaml.Node) {
	if yaml.Text(name) != "" {
		in.refs = append(in.refs, Ref{Target: in.key(group, kind, name.Value), Relation: relation, name: name})
	}
}

func (in *refReader) each(relation Relation, kind string, list *yaml.Node) {
	for _, item := range yaml.Items(list) {
		in.add(relation, "", kind, yaml.Get(item, "name"))
	}
}

// namespaced reads a reference that has a name and may have a namespace.
func (in *refReader) namespaced(relation Relation, kind string, ref *yaml.Node) {
	if name := yaml.Get(ref, "name"); yaml.Text(name) != "" {
		target := Key{Kind: kind, Namespace: cmp.Or(yaml.Text(ref, "namespace"), in.namespace), Name: name.Value}
		in.refs = append(in.refs, Ref{Target: target, Relation: relation, name: name})
	}
}

func (in *refReader) claim(spec *yaml.Node) {
	in.add(Requires, groupStorage, "StorageClass", yaml.Get(spec, "storageClassName"))
	in.add(Requires, "", "PersistentVolume", yaml.Get(spec, "volumeName"))
	if source := yaml.Get(spec, "dataSource"); source != nil {
		in.add(Requires, yaml.Text(source, "apiGroup"), yaml.Text(source, "kind"), yaml.Get(source, "name"))
	}
}

// ProvidesSecrets reports whether it is a custom resource from which, or with
// which, a controller makes a Secret.
func (k Key) ProvidesSecrets() bool {
	return k.Is(groupExternal, "ExternalSecret", "SecretStore", "ClusterSecretStore") ||
		k.Is(groupSealed, "SealedSecret") ||
		k.Is(groupCerts, "Certificate", "Issuer", "ClusterIssuer")
}

func (in *refReader) secretMaker(o *Object) {
	spec := o.Get("spec")
	makes := func(path ...string) {
		in.refs = append(in.refs, Ref{
			Target: in.key("", "Secret", cmp.Or(yaml.Text(spec, path...), o.Name)), Relation: Makes,
		})
	}
	uses := func(ref *yaml.Node, defaultKind string) {
		in.add(Requires, cmp.Or(yaml.Text(ref, "group"), o.Group), cmp.Or(yaml.Text(ref, "kind"), defaultKind),
			yaml.Get(ref, "name"))
	}
	switch o.Kind {
	case "ExternalSecret":
		makes("target", "name")
		uses(yaml.Get(spec, "secretStoreRef"), "SecretStore")
		for _, field := range []string{"data", "dataFrom"} {
			for _, item := range yaml.Items(spec, field) {
				uses(yaml.Get(item, "sourceRef", "storeRef"), "SecretStore")
			}
		}
	case "SealedSecret":
		makes("template", "metadata", "name")
	case "Certificate":
		makes("secretName")
		uses(yaml.Get(spec, "issuerRef"), "Issuer")
	default:
		in.add(Requires, "", "Secret", yaml.Get(spec, "ca", "secretName"))
		// Each provider has its own field for credentials, but they are all named alike.
		yaml.Walk(spec, func(n *yaml.Node) {
			for field, ref := range yaml.Fields(n) {
				switch field = strings.ToLower(field); {
				case field == "serviceaccountref":
					in.namespaced(Requires, "ServiceAccount", ref)
				case strings.HasSuffix(field, "secretref"), yaml.Get(ref, "key") != nil:
					in.namespaced(Requires, "Secret", ref)
				}
			}
		})
	}
}
