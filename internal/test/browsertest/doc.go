// Package browsertest drives the dashboard in real Chromium, for tests and benchmarks.
// Its code is behind the build tag "browser".
package browsertest
