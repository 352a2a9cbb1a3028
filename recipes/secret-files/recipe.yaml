summary: Keep the agent's tools and shell away from .env files, keys and credentials
note: >-
  SECRET_FILES in the config lists the files. A pattern guard is no sandbox: a command can still reach a file that it
  does not name.
scripts: [../lib/payload.awk, ../lib/shell.awk, secret-files.awk]
hooks:
  before-tool-call:
    - id: secret-files
      command: exec awk -f "{{scripts}}/payload.awk" -f "{{scripts}}/shell.awk" -f "{{scripts}}/secret-files.awk"
      shell: sh
      env:
        LC_ALL: C
        SECRET_FILES: |
          .env .env.* .envrc !.env.example !.env.sample !.env.template !.env.dist
          *.pem *.p12 *.pfx *.keystore id_rsa id_ecdsa id_ed25519
          .ssh .ssh/* !*.pub !.ssh/config !.ssh/known_hosts .gnupg .gnupg/*
          .aws .aws/credentials .kube/config .docker/config.json gh/hosts.yml
          .netrc .pgpass .pypirc .git-credentials credentials.json secrets.json secrets.y*ml
      execution: parallel
      critical: true
