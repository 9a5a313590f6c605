package host

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/render"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// IsCalledAsHelm reports whether a program's first argument names it helm.
func IsCalledAsHelm(program string) bool {
	return strings.TrimSuffix(filepath.Base(program), ".exe") == "helm"
}

// StandIn answers a call that was meant for Helm. If Helm fails it has said why, and the error is an [*exec.ExitError].
func StandIn(args []string) error {
	helm, err := realHelm()
	if err != nil {
		return err
	}
	call, err := parseCall(args)
	if err != nil {
		return err
	}
	if !call.Enabled {
		return handOver(helm, call.args)
	}
	options, err := Options(call.Options, func(string) ([]byte, error) {
		return nil, fmt.Errorf("name the config's file in fileParameters, as %s, so that Argo CD checks its path",
			argocd.ConfigParameter)
	})
	if err != nil {
		return err
	}
	flags := call.flags()
	options.ReleaseName = cmp.Or(options.ReleaseName, flags.name)
	options.Namespace = cmp.Or(options.Namespace, flags.namespace)
	options = pipeline.WithKubeVersion(options, flags.kubeVersion)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer UseScratch()()
	useRedisPasswordAsKey()
	request := volatile.Request{Namespace: options.Namespace, IsUpgrade: options.Lifecycle == "upgrade"}
	var beside sync.WaitGroup
	beside.Go(func() { InArgoCD(&options, flags.apiVersions) })
	probed, err := volatile.Probe(ctx, render.NewBinary(helm, call.args), request)
	if beside.Wait(); err != nil {
		return err
	}
	return TransformForArgoCD(pipeline.WithChanges(options, probed.Changes), os.Stdout, os.Stderr, yaml.Input{
		Name: "helm template", Data: probed.Manifests,
	})
}

// useRedisPasswordAsKey gives digests a key with no setting. Any secret that stays the same will do, and each repo
// server is given this one, in a variable or in a file.
func useRedisPasswordAsKey() {
	var mounted []byte
	if dir := os.Getenv("REDIS_CREDS_DIR_PATH"); dir != "" {
		mounted, _ = os.ReadFile(filepath.Join(dir, "auth")) // without a key, a finding asks for one
	}
	_ = os.Setenv(release.DigestKeyVariable,
		cmp.Or(release.DigestKey(), strings.TrimSpace(string(mounted)), os.Getenv("REDIS_PASSWORD")))
}

// handOver makes this process Helm, so that signals and the exit code need no relaying.
func handOver(helm string, args []string) error {
	_ = syscall.Exec(helm, append([]string{helm}, args...), os.Environ())
	// Windows cannot; and any other failure comes again here, with its cause.
	cmd := exec.Command(helm, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

// realHelm returns the first helm after the stand-in on PATH. One before it may be
// the script in which Argo CD wraps helm for kustomize, and that calls the stand-in.
func realHelm() (string, error) {
	var programs []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		// A relative entry would find a program in the chart's folder.
		if program, err := exec.LookPath(filepath.Join(dir, "helm")); err == nil && filepath.IsAbs(dir) {
			programs = append(programs, program)
		}
	}
	for _, program := range programs[slices.IndexFunc(programs, isRehook)+1:] {
		if !isRehook(program) {
			return program, nil
		}
	}
	return "", errors.New("this helm is rehook's stand-in, and needs the real Helm after it on PATH")
}

// isRehook goes by the module, not the file, which keeps two stand-ins from calling each other for ever.
func isRehook(program string) bool {
	if path, err := os.Executable(); err == nil && path == program {
		return true
	}
	self, _ := debug.ReadBuildInfo()
	other, err := buildinfo.ReadFile(program)
	return err == nil && other.Main.Path == self.Main.Path
}
