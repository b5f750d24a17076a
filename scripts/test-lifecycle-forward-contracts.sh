#!/bin/sh
# Runs the lifecycle's scenarios on throwaway Beads stores.
set -eu
cd "$(dirname "$0")/.."
make tools
exec go test -count=1 -v ./internal/test/e2e
