# An evaluation container plays games against the service. Neither can reach anything else.
#   export KGCACHE_TOKEN=$(openssl rand -hex 16)
#   docker compose up --build --exit-code-from evaluation
#   docker compose cp evaluation:/reports .

x-confined: &confined
  networks: [closed]
  read_only: true
  # The game interpreter loads a copy of its library from here.
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true

services:
  service:
    <<: *confined
    build: { context: ., target: service }
    environment:
      KGCACHE_TOKEN: ${KGCACHE_TOKEN:?Set KGCACHE_TOKEN to a secret of your choice}
      KGCACHE_OFFLINE: "1"
    volumes: ["store:/data"]

  evaluation:
    <<: *confined
    build: { context: ., target: evaluation }
    # TextWorld builds on x86-64 only; elsewhere Docker emulates it.
    platform: linux/amd64
    depends_on:
      service: { condition: service_healthy }
    environment:
      KGCACHE_URL: http://service:8000
      KGCACHE_TOKEN: ${KGCACHE_TOKEN}
    volumes: ["games:/data", "reports:/reports"]

networks:
  closed: { internal: true }

volumes:
  store:
  games:
  reports:
