# shellcheck shell=sh
# The hook client. It hands the payload to the session's `orch mcp`, and runs Node when no server answers.
# The wired command sources it with: this file, Node, hook.cjs, the host's name. `desk.ts` is the other end.
# The build fills in the words between at signs.

[ -z "${ZSH_VERSION-}" ] || emulate sh
orch_node=$2 orch_script=$3 orch_host=$4
orch_run=${HOME-}/.cache/orch/run
# A server of another build has another name, so after an upgrade Node answers.
orch_link=$orch_run/@BUILD@-$PPID
orch_asked='' orch_woken=''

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

# The host may take a payload that nobody reads for a failure.
orch_pass() {
  cat >/dev/null 2>&1
  exit 0
}

# Tells the person once for each host process, or every time if no mark can be kept.
orch_give_up() {
  if [ ! -d "$orch_run/told-$PPID" ]; then
    [ -z "${HOME-}" ] || (umask 077 && mkdir -p "$orch_run/told-$PPID") 2>/dev/null
    echo "{\"systemMessage\":\"orch $1, so nothing is recorded or gated. Install it and run: orch init\"}"
  fi
  orch_pass
}

orch_need_node() {
  [ -r "$orch_script" ] || orch_give_up 'has moved or is gone'
  orch_find_node || orch_give_up 'finds no Node 20.19 or later'
}

# Whatever keeps Node from answering, the call goes on.
orch_run_node() {
  { "$orch_node" "$orch_script" "$orch_host"; } 2>/dev/null || orch_give_up 'failed to run'
}

# From here on the server's folder goes by its own name, since another client may take the link away.
# shellcheck disable=SC3067 # Every shell that hosts use has -O.
orch_is_served() {
  [ -O "$orch_run" ] && [ ! -h "$orch_run" ] && read -r orch_server <"$orch_link/pid" || return 1
  orch_bell=$orch_run/server-$orch_server/bell
  orch_mine=$orch_run/server-$orch_server/$$
  [ -O "$orch_bell" ] && [ -p "$orch_bell" ] && [ ! -e "$orch_mine.reply" ] && kill -0 "$orch_server"
}

# Fails when the server has not answered. The shell has no read with a time limit, so it waits for `sleep`, and the
# server cuts that short with a signal which harms no process.
orch_ask() {
  command exec 7<>"$orch_bell" || return 1
  printf '%s\0' "$orch_host" "$PWD" @VARIABLES@ '' "$orch_payload" >"$orch_mine.request" || return 1
  trap 'orch_woken=1; kill "$!"' URG
  for orch_second in 1 2 3 4 5; do
    sleep 1 >/dev/null &
    [ -n "$orch_asked" ] || echo "ask $$" >&7 || break
    orch_asked=1
    [ -n "$orch_woken" ] || wait "$!"
    if [ -n "$orch_woken" ] || [ -e "$orch_mine.reply" ] || ! kill -0 "$orch_server"; then break; fi
    # A server that has taken the request is at work, and gets longer.
    [ "$orch_second" -lt 2 ] || [ ! -e "$orch_mine.request" ] || break
  done
  trap - URG
  # Once the timer is collected, no shell reports its end on the host's standard error.
  kill -s KILL "$!"
  wait "$!"
  [ -e "$orch_mine.reply" ]
}

[ "${ORCH_WIRING-}" != user ] || orch_in_project "$PWD" @START_DIRS@ || orch_pass

# The payload stays in memory too, so that a full disk or a dying server cannot lose it.
if ! { orch_is_served && orch_payload=$(cat); } 2>/dev/null; then
  orch_need_node
  orch_run_node
  exit 0
fi

if { orch_ask && { [ ! -s "$orch_mine.reply" ] || cat "$orch_mine.reply"; }; } 2>/dev/null; then
  echo "done $$" >&7
  exit 0
fi

{
  # A request that the server took may be on record already. Without its file, the server drops what is left to do.
  if ! rm "$orch_mine.request" && [ -n "$orch_asked" ]; then
    rm -f "$orch_mine.taken"
    export ORCH_RETRY=1
  fi
  # Later hooks do not wait for a silent server. When it hears the bell again, it puts the link back.
  if [ -n "$orch_asked" ]; then
    [ -n "$orch_woken" ] || rm -f "$orch_link"
    echo "done $$" >&7
  fi
} 2>/dev/null
orch_need_node
printf '%s' "$orch_payload" 2>/dev/null | orch_run_node
exit 0
