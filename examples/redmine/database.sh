#!/usr/bin/env bash
# Runs MariaDB for Redmine on loopback until Ctrl-C. The first run fills it, in `.redmine`.
set -euo pipefail
address="${REDMINE_DB:?export REDMINE_DB=mysql://redmine@127.0.0.1:3307/redmine}"
: "${REDMINE_PASSWORD:?export REDMINE_PASSWORD, for the users that are made}"
port="${address##*:}" && port="${port%/*}"
mkdir -p .redmine/{mysql,config,files,log,tmp,public}

PATH="$PATH:/usr/sbin" mariadbd --no-defaults --user="$(id -un)" --datadir="$PWD/.redmine/mysql" \
  --socket=mysql.sock --bind-address=127.0.0.1 --port="$port" --skip-grant-tables \
  --innodb-flush-log-at-trx-commit=0 2> .redmine/log/mysql.log &
server=$!
trap 'kill "$server"; wait' EXIT
sql() { mariadb --no-defaults --host=127.0.0.1 --port="$port" --execute "$1"; }
until sql "DO 0" 2> /dev/null; do kill -0 "$server" && sleep 0.1 || exit 1; done

if [ ! -e .redmine/filled ]; then
  cp instance/* .redmine/config
  head -c 32 /dev/urandom | base64 > .redmine/config/secret_key.txt
  sql "CREATE OR REPLACE DATABASE ${address##*/} CHARACTER SET utf8mb4"
  ./redmine.sh rails db:migrate > .redmine/log/migrate.log
  ./redmine.sh rails runner "$PWD/instance/seed.rb"
  touch .redmine/filled
fi
echo "Redmine's database is ready. Ctrl-C ends."
wait
