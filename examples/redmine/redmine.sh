#!/usr/bin/env bash
# Serves Redmine on the given port, or with `rails …` runs that command in it.
set -euo pipefail
instance="$PWD/.redmine"
# Debian looks for an instance beneath /usr/share/redmine/instances.
export REDMINE_INSTANCE="../../../..$instance" BUNDLE_GEMFILE="$instance/config/Gemfile"
export RAILS_ENV=production SCHEMA=/dev/null RUBYOPT=-W0
cd /usr/share/redmine
case "$1" in
  rails) bundle install --local --quiet 2> /dev/null && exec bin/"$@" ;;
  *) exec bundle exec puma --quiet --bind "tcp://127.0.0.1:$1" ;;
esac
