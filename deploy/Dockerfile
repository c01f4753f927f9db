# The arena's server. From the repository's root: docker build -f deploy/Dockerfile -t arena .
FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -o /out/arena ./examples/arena && /out/arena page /out/page

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out /
USER 65532:65532
ENV ARENA_LISTEN=:4433 ARENA_PAGE=/page
EXPOSE 4433/tcp 4433/udp
ENTRYPOINT ["/arena", "serve"]
