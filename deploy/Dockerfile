# Build from the root of a clone: docker build -f deploy/Dockerfile .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
ARG TARGETOS TARGETARCH
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /out/ ./cmd/...

# Alpine has the CA certificates that dependencies need, and the cp that installs the stand-in.
FROM alpine:3
COPY --from=build /out/ /usr/local/bin/
COPY deploy/plugin/plugin.yaml /home/argocd/cmp-server/config/plugin.yaml
ENV HOME=/tmp
# Argo CD's plugin server must run as the repo server's user.
USER 999
ENTRYPOINT ["/usr/local/bin/rehook"]
