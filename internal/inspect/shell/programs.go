package shell

import (
	"slices"
	"strings"
)

// A wrapper is a program that runs the rest of its arguments.
type wrapper struct {
	valued   string // short options that take a value
	long     string // long options that take a value, between blanks
	operands int    // operands before the command
	joins    bool   // the rest is joined and given to a shell
	shell    bool   // with no command it starts a shell on its input
}

func wrapperOf(name string) (wrapper, bool) {
	switch name {
	case "sudo", "doas", "pkexec", "run0":
		return wrapper{valued: "ughpCDRTUrt", long: " user group host prompt chdir role type ", shell: true}, true
	case "env":
		return wrapper{valued: "uCSP", long: " unset chdir split-string "}, true
	case "nohup", "setsid", "builtin", "command", "busybox", "unbuffer", "noglob", "fakeroot", "torsocks", "proxychains":
		return wrapper{}, true
	case "nice", "ionice", "caffeinate":
		return wrapper{valued: "ncw", long: " adjustment class classdata "}, true
	case "time":
		return wrapper{valued: "fo", long: " format output "}, true
	case "exec":
		return wrapper{valued: "a"}, true
	case "stdbuf", "strace", "ltrace":
		return wrapper{valued: "ioeps"}, true
	case "timeout":
		return wrapper{valued: "sk", long: " signal kill-after ", operands: 1}, true
	case "flock", "taskset", "chrt":
		return wrapper{valued: "wE", long: " timeout ", operands: 1}, true
	case "chroot":
		return wrapper{long: " userspec groups ", operands: 1, shell: true}, true
	case "nsenter", "unshare":
		return wrapper{valued: "tSG", long: " target ", shell: true}, true
	case "sshpass":
		return wrapper{valued: "pfdP"}, true
	case "xargs":
		return wrapper{valued: "adEIJLnPs", long: " arg-file delimiter max-args max-procs max-chars "}, true
	case "eval":
		return wrapper{joins: true}, true
	case "watch":
		return wrapper{valued: "n", long: " interval ", joins: true}, true
	case "parallel":
		return wrapper{valued: "jnNSIPa", long: " jobs ", joins: true, shell: true}, true
	case "ssh", "autossh":
		return wrapper{valued: "BbcDEeFIiJLlmOoPpQRSWw", operands: 1, joins: true, shell: true}, true
	}
	return wrapper{}, false
}

// command returns the index in args at which the wrapped command starts.
func (w wrapper) command(args []Word) int {
	operands, options := w.operands, true
	for i := 1; i < len(args); i++ {
		arg := args[i].S
		switch {
		case options && arg == "--":
			options = false
		case options && strings.HasPrefix(arg, "--"):
			if strings.Contains(w.long, " "+arg[2:]+" ") {
				i++
			}
		case options && strings.HasPrefix(arg, "-"):
			if at := strings.IndexAny(arg[1:], w.valued); at >= 0 && at == len(arg)-2 {
				i++
			}
		case operands > 0:
			operands--
		default:
			return i
		}
	}
	return len(args)
}

// launched returns where the command starts in the arguments of a program that
// runs one in a container or an environment, or 0.
func launched(name string, args []Word) int {
	switch name {
	case "docker", "podman", "nerdctl", "docker-compose", "kubectl", "oc", "lxc", "incus", "uv", "poetry", "pipenv", "pdm",
		"bundle", "conda", "mise", "direnv", "op", "doppler", "aws-vault", "dotenv", "adb", "nix":
	default:
		return 0
	}
	verb := slices.IndexFunc(args, func(w Word) bool { return w.S == "exec" || w.S == "run" || w.S == "shell" })
	if verb < 0 {
		return 0
	}
	for i := verb + 1; i < len(args); i++ {
		if args[i].S == "--" {
			return i + 1
		}
		if IsShell(baseName(args[i].S)) && (i+1 == len(args) || strings.HasPrefix(args[i+1].S, "-")) {
			return i
		}
	}
	switch name {
	case "docker", "podman", "nerdctl", "docker-compose":
		return verb + wrapper{valued: "euwvplmh", operands: 1,
			long: " env env-file user workdir volume publish name network mount entrypoint platform label "}.command(args[verb:])
	case "uv", "poetry", "pipenv", "pdm", "bundle", "conda", "adb":
		return verb + wrapper{valued: "np", long: " with python name "}.command(args[verb:])
	}
	return 0
}

// IsShell is true of the programs that read shell text.
func IsShell(name string) bool {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "mksh", "ash", "fish", "csh", "tcsh", "rbash":
		return true
	}
	return false
}

// inlineFlags returns the short options with which an interpreter takes code.
func inlineFlags(name string) (flags string, ok bool) {
	switch strings.TrimRight(name, "0123456789.") {
	case "python", "pypy", "expect", "pwsh", "powershell":
		return "c", true
	case "node", "nodejs", "bun", "deno", "tsx", "ts-node":
		return "ep", true
	case "perl", "ruby", "lua", "osascript", "Rscript", "julia":
		return "eE", true
	case "php":
		return "r", true
	}
	return "", false
}

// takesCode is true of programs that may run any of their arguments, in a
// language of their own.
func takesCode(name string) bool {
	switch name {
	case "awk", "gawk", "mawk", "tmux", "screen":
		return true
	}
	return false
}

// Spawns reports whether code in another language mentions a way to run text.
func Spawns(code string) bool {
	return slices.ContainsFunc([]string{"eval", "exec", "system", "popen", "spawn", "subprocess", "child_process", "`", "shell script"},
		func(word string) bool { return strings.Contains(code, word) })
}

// holdsCode is true of variables whose value is run as a command.
func holdsCode(name string) bool {
	return strings.HasSuffix(name, "COMMAND") || strings.HasSuffix(name, "_CMD") || strings.HasSuffix(name, "PAGER") ||
		strings.HasSuffix(name, "EDITOR")
}

// Fetches is true of programs whose output is a download, not their arguments.
func Fetches(name string) bool {
	switch name {
	case "curl", "wget", "fetch", "http", "https", "xh", "aria2c", "nc", "ncat", "netcat", "socat":
		return true
	}
	return false
}
