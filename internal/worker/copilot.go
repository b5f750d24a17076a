package worker

import (
	"fmt"
	"strings"
)

var copilot = hostCLI{name: "copilot", program: "copilot", invoke: invokeCopilot, read: readCopilot}

func invokeCopilot(work assignment) program {
	run := program{env: []string{"COPILOT_ALLOW_ALL=false"}}
	rules, note := copilotRules(work, &run)
	run.args = append([]string{"--output-format=json", "--no-ask-user", "--disable-builtin-mcps"}, rules...)
	run.stdin = work.Prompt() + note
	return run
}

// copilotRules returns Copilot's arguments, and a note for the prompt. Its rules tell programs apart but not their
// arguments, so each allowed command becomes a program of its own, among the files of the run.
func copilotRules(work assignment, run *program) (args []string, note string) {
	const reading = "--available-tools=view,grep,glob,rg"
	switch work.Access {
	case NoTools:
		return []string{"--available-tools=none"}, "" // an empty list would mean all
	case ReadOnly:
		return []string{reading, "--deny-tool=write", "--deny-tool=shell"}, ""
	}
	args = []string{reading + ",create,edit,apply_patch,bash,read_bash,stop_bash", "--allow-tool=write"}
	var lines []string
	allow := func(script, meaning string) {
		path := run.addFile(fmt.Sprint("commands/", len(lines)+1), "#!/bin/sh\n"+script+"\n")
		args = append(args, "--allow-tool=shell("+path+":*)", "--deny-tool=write("+path+")")
		lines = append(lines, "- "+path+" runs: "+meaning)
	}
	for _, check := range work.Checks {
		allow("set --\n"+check, check)
	}
	for _, prefix := range work.prefixes {
		allow(prefix+` "$@"`, prefix+", with the arguments that you give it")
	}
	if len(lines) > 0 {
		note = "\n\nYou may run commands only through these scripts, named exactly so:\n" + strings.Join(lines, "\n")
	}
	return args, note
}

func readCopilot(output string) (reply Reply, failure error) {
	for kind, event := range events(output) {
		switch kind {
		case "assistant.message":
			reply.Artifact, failure = []byte(event.Get("data.content").Str), nil
		case "session.error":
			failure = reportedFailure(event.Get("data.message").Str)
		}
	}
	return reply, failure
}
