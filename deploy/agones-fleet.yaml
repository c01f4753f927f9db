# Matches of the arena on Agones. docs/deploying.md has the steps.
#
#   kubectl create secret generic arena-tickets --from-file=ticket.pem=ticket-public.pem
#   kubectl create secret generic arena-store --from-literal=address=postgres://arena:PASSWORD@db.example/arena
#   kubectl apply -f deploy/agones-fleet.yaml
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: arena
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 4433
          protocol: TCPUDP
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          containers:
            - name: arena
              # Build it from deploy/Dockerfile, and name it as your registry does.
              image: arena:latest
              imagePullPolicy: IfNotPresent
              env:
                - name: ARENA_ADMIN
                  value: ":9090"
                - name: ARENA_TICKET_KEY
                  value: /tickets/ticket.pem
                # Without this secret, the matches keep no characters.
                - name: ARENA_STORE
                  valueFrom:
                    secretKeyRef:
                      name: arena-store
                      key: address
                      optional: true
              volumeMounts:
                - name: tickets
                  mountPath: /tickets
                  readOnly: true
              resources:
                requests:
                  cpu: 250m
                  memory: 128Mi
          volumes:
            - name: tickets
              secret:
                secretName: arena-tickets
