# Matches of the arena on Nomad, one in each allocation. docs/deploying.md has the steps.
#
#   nomad var put nomad/jobs/arena ticket_key=@ticket.pem
#   nomad job run deploy/arena.nomad.hcl
#
# Without that variable the matches admit anybody, and a drain sends nobody on.

variable "arena" {
  description = "The arena's program, on every client node."
  default     = "/usr/local/bin/arena"
}

variable "page" {
  description = "A folder on every client node that 'arena page' wrote. Without one, browsers need Go on the node."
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

    service {
      name     = "arena"
      provider = "nomad"
      port     = "game"

      check {
        type     = "http"
        port     = "admin"
        path     = "/healthz"
        interval = "2s"
        timeout  = "1s"

        # The limit outlasts a drain, during which the check fails too.
        check_restart {
          limit = 20
        }
      }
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
        ARENA_PUBLIC_HOST = "${NOMAD_ADDR_game}"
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
        destination = "local/tickets.env"
        env         = true
        data        = <<-EOT
          {{ if nomadVarExists "nomad/jobs/arena" }}
          ARENA_TICKET_KEY={{ env "NOMAD_SECRETS_DIR" }}/ticket.pem
          ARENA_SEND_TO={{ env "NOMAD_TASK_DIR" }}/matches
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
