# Matches of the arena on Nomad, one in each allocation. docs/deploying.md has the steps.
#
#   nomad var put nomad/jobs/arena ticket_key=@ticket.pem store=postgres://arena:PASSWORD@db.example/arena
#   nomad job run deploy/arena.nomad.hcl
#
# Without that variable the matches admit anybody. Without its store they keep no
# characters, and a drain sends nobody on.

variable "arena" {
  description = "The arena's program, on every client node."
  default     = "/usr/local/bin/arena"
}

variable "page" {
  description = "A folder on every client node that 'arena page' wrote. Without one, browsers need Go on the node."
  default     = ""
}

# Behind a cloud's NAT, a node's own address is private. Name the node's attribute or meta
# key that has the public one, as in -var 'public_host=${attr.unique.platform.aws.public-ipv4}'
# or -var 'public_host=${meta.public_host}'.
variable "public_host" {
  description = "The IPv4 address or host name by which players reach a node. By default it is the node's own address."
  default     = ""
}

variable "matches" {
  default = 2
}

job "arena" {
  group "match" {
    count = var.matches

    spread {
      attribute = "${node.unique.id}"
    }

    # Nomad reserves the number for both UDP and TCP. The admin port has /metrics and
    # no login: firewall it, or give it a private host_network.
    network {
      port "game" {}
      port "admin" {}
    }

    # Matchmakers and draining matches put this address in tickets.
    service {
      name     = "arena"
      provider = "nomad"
      port     = "game"
      address  = var.public_host
    }

    # The checks have a service of their own, since they would go to the public address.
    service {
      name     = "arena-admin"
      provider = "nomad"
      port     = "admin"

      check {
        name     = "healthy"
        type     = "http"
        path     = "/healthz"
        interval = "2s"
        timeout  = "1s"
      }

      # /healthz also fails while the store does, and a restart then would lose play.
      check {
        name     = "alive"
        type     = "http"
        path     = "/livez"
        interval = "2s"
        timeout  = "1s"

        check_restart {
          limit = 20
        }
      }
    }

    # A match does not start while its store is down, so it goes on trying.
    restart {
      attempts = 10
      interval = "2m"
      delay    = "5s"
      mode     = "delay"
    }

    # One match at a time, so that its players have another to go to.
    update {
      max_parallel     = 1
      min_healthy_time = "3s"
    }

    migrate {
      max_parallel     = 1
      min_healthy_time = "3s"
    }

    task "arena" {
      driver = "raw_exec"

      # Nomad's own default, SIGINT, would stop the match without a drain.
      kill_signal  = "SIGTERM"
      kill_timeout = "30s"

      config {
        command = var.arena
        args    = ["serve"]
      }

      env {
        ARENA_LISTEN      = "${NOMAD_ADDR_game}"
        ARENA_PUBLIC_HOST = var.public_host == "" ? "$${NOMAD_ADDR_game}" : "${var.public_host}:$${NOMAD_PORT_game}"
        ARENA_ADMIN       = "${NOMAD_ADDR_admin}"
        ARENA_PAGE        = var.page
        XDG_CACHE_HOME    = "${NOMAD_TASK_DIR}"
      }

      template {
        destination = "secrets/ticket.pem"
        perms       = "600"
        data        = <<-EOT
          {{ if nomadVarExists "nomad/jobs/arena" }}{{ with nomadVar "nomad/jobs/arena" }}{{ .ticket_key }}{{ end }}{{ end }}
        EOT
      }

      template {
        destination = "secrets/arena.env"
        perms       = "600"
        env         = true
        data        = <<-EOT
          {{ if nomadVarExists "nomad/jobs/arena" }}
          ARENA_TICKET_KEY={{ env "NOMAD_SECRETS_DIR" }}/ticket.pem
          {{ with nomadVar "nomad/jobs/arena" }}{{ range .Tuples }}{{ if eq .K "store" }}
          ARENA_STORE='{{ .V }}'
          ARENA_SEND_TO={{ env "NOMAD_TASK_DIR" }}/matches
          {{ end }}{{ end }}{{ end }}
          {{ end }}
        EOT
      }

      # The server reads this when it drains.
      template {
        destination = "local/matches"
        change_mode = "noop"
        data        = <<-EOT
          {{ range nomadService "arena" }}http://{{ if .Address | contains ":" }}[{{ .Address }}]{{ else }}{{ .Address }}{{ end }}:{{ .Port }}/
          {{ end }}
        EOT
      }

      resources {
        cpu    = 500
        memory = 256
      }
    }
  }
}
