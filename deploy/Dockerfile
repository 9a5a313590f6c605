# Build from the root of a clone: docker build -f deploy/Dockerfile .
ARG GO_IMAGE=docker.io/library/golang:1.26
# The plugin runs Argo CD's own argocd-cmp-server in this image, and OpenShift GitOps links that against glibc.
ARG BASE_IMAGE=gcr.io/distroless/base-debian12

FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS
ARG TARGETARCH
# Without it, rehook reports what Go recorded of the commit.
ARG VERSION
# The flags of .goreleaser.yaml, so that both use one build cache.
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -gcflags=all=-dwarf=false \
    -ldflags="-s -w -X github.com/rehook/rehook/internal/host.stamped=$VERSION" -o /out/ ./cmd/...

FROM $BASE_IMAGE
COPY --from=build /out/ /usr/local/bin/
COPY deploy/plugin/plugin.yaml /home/argocd/cmp-server/config/
ENV PATH=/usr/local/bin HOME=/tmp
# The user of Argo CD's image: the plugin server must share the repo server's. A pod's own runAsUser,
# or the one that OpenShift assigns, replaces it for both.
USER 999
ENTRYPOINT ["/usr/local/bin/rehook"]
