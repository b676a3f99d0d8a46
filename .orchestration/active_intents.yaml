# yaml-language-server: $schema=./schemas/active_intents.schema.json
# While an intent is pending or in progress, agents must select one and stay inside its scope.
# Add one here, or with: orch intent add AUTH-1 --name "Token refresh" --scope "src/auth/**"
active_intents:
  - id: AUTH-1
    name: Tokens last an hour
    status: pending
    owned_scope:
      - auth/**
