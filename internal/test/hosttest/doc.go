// Package hosttest runs the real coding-agent CLIs in tests: pinned versions, a scratch home, no network but
// loopback, and the scripted model of package modeltest in place of the real one.
//
// A suite sits behind the build tag "hosts", calls [Isolate] from TestMain, and opens a [Session] per test:
//
//	s := hosttest.New(t, hosttest.Codex, project, binDir)
//	s.Model.Script(s.Shell("echo hi"), modeltest.Say("Done."))
//	s.Headless("Say hi")
//
// It needs Linux with user namespaces, and npm for the first run.
package hosttest
