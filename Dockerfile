FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY engine engine
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /dynascope-server ./engine/cmd/dynascope-server

FROM scratch
COPY --from=build /dynascope-server /dynascope-server
USER 65532:65532
EXPOSE 8000
# Other containers send the service's name as the Host header. For any other name, add --allow-host to the command.
ENTRYPOINT ["/dynascope-server", "--host", "0.0.0.0", \
  "--allow-host", "dynascope,dynamodb,dynamodb-local,dynamo,ddb,host.docker.internal"]
