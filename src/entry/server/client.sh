# shellcheck shell=sh
# The hook client. It hands the payload to the session's `orch mcp`, and runs Node when no server answers.
# The wired command sources it with: this file, Node, hook.cjs, the host's name. `desk.ts` is the other end.
# The build fills in the words between at signs.

orch_node=$2 orch_script=$3 orch_host=$4
orch_run=${HOME-}/.cache/orch/run
# A server of another build has another name, so after an upgrade Node answers.
orch_desk=$orch_run/@BUILD@-$PPID
orch_request=$orch_desk/$$.request
orch_reply=$orch_desk/$$.reply

orch_in_project() {
  for orch_dir do
    until [ -z "$orch_dir" ] || [ -d "$orch_dir/.orchestration" ]; do
      case $orch_dir in
        */*) orch_dir=${orch_dir%/*} ;;
        *) orch_dir= ;;
      esac
    done
    [ -z "$orch_dir" ] || return 0
  done
  return 1
}

# A version manager may have moved the Node that was wired.
orch_find_node() {
  [ ! -x "$orch_node" ] || return 0
  for orch_node in "$(command -v node)" "${HOME-}"/.nvm/versions/node/*/bin/node "${HOME-}"/.volta/bin/node \
    "${HOME-}"/.local/share/fnm/node-versions/*/installation/bin/node "${HOME-}"/.asdf/installs/nodejs/*/bin/node \
    "${HOME-}"/.local/share/mise/installs/node/*/bin/node /opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node; do
    # An older Node lacks this function.
    if [ -x "$orch_node" ] && "$orch_node" -e 'process.getBuiltinModule("fs")' </dev/null >/dev/null 2>&1; then
      export ORCH_OTHER_NODE=1
      return 0
    fi
  done
  return 1
}

# Tells the person once for each host process, or every time if no mark can be kept.
orch_give_up() {
  if [ ! -d "$orch_run/told-$PPID" ]; then
    (umask 077 && mkdir -p "$orch_run/told-$PPID") 2>/dev/null
    echo '{"systemMessage":"orch finds no Node 20.19 or later, so nothing is recorded or gated. Install one and run: orch init"}'
  fi
  exit 0
}

orch_is_served() {
  # shellcheck disable=SC3067 # Every shell that hosts use has -O.
  [ -O "$orch_desk/bell" ] && [ -p "$orch_desk/bell" ] && [ ! -e "$orch_reply" ] &&
    read -r orch_server <"$orch_desk/pid" && kill -0 "$orch_server"
}

# Fails when the server has not answered. The shell has no read with a time limit, so it waits for `sleep`, and the
# server cuts that short with a signal which harms no process.
orch_ask() {
  command exec 7<>"$orch_desk/bell" || return 1
  printf '%s\0' "$orch_host" "$PWD" @VARIABLES@ '' "$orch_payload" >"$orch_request" || return 1
  for orch_second in 1 2 3 4 5; do
    sleep 1 >/dev/null &
    orch_timer=$!
    trap 'kill "$orch_timer"' URG
    [ "$orch_second" -gt 1 ] || echo "ask $$" >&7 || return 1
    [ -e "$orch_reply" ] || wait "$orch_timer"
    [ ! -e "$orch_reply" ] || break
    kill -0 "$orch_server" || break
    # Whoever removes the request answers it. A server that has taken it is at work, and gets longer.
    [ "$orch_second" -lt 2 ] || [ ! -e "$orch_request" ] || break
  done
  kill "$orch_timer"
  [ -e "$orch_reply" ]
}

[ "${ORCH_WIRING-}" != user ] || orch_in_project "$PWD" @START_DIRS@ || exit 0

if ! orch_is_served 2>/dev/null; then
  orch_find_node || orch_give_up
  exec "$orch_node" "$orch_script" "$orch_host"
fi

# It stays in memory too, so that a full disk or a dying server cannot lose it.
orch_payload=$(cat)
if orch_ask 2>/dev/null && { [ ! -s "$orch_reply" ] || cat "$orch_reply"; }; then
  echo "done $$" >&7
  exit 0
fi

rm "$orch_request" 2>/dev/null || export ORCH_RETRY=1
# Later hooks go straight to Node. A server that wakes up puts its name back.
rm -f "$orch_desk"
orch_find_node || orch_give_up
printf '%s' "$orch_payload" | "$orch_node" "$orch_script" "$orch_host"
exit 0
