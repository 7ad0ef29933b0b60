package install

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"approvalbot/internal/clock"
	"approvalbot/internal/config"
	"approvalbot/internal/daemon"
	"approvalbot/internal/inspect/shellquote"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/userfile"
)

const firstPause = 250 * time.Millisecond

// A service is a command for a service manager to keep running. It never holds the token.
type service struct {
	args        []string
	environment config.Values
	log         string
	sandboxed   bool // it runs no program of the user's choosing
}

// A manager is the system's way to run a user's service.
type manager struct {
	file        string
	text        func(service) (string, error)
	start, stop [][]string
	notLoaded   []int // the exit statuses by which stop says that there is nothing to stop
	retries     int   // of start; each pause is twice the last
}

const systemdUnit = `[Unit]
Description=approvalbot
StartLimitIntervalSec=0

[Service]
ExecStart=%s
%sRestart=on-failure
RestartSec=5
UMask=0077
LimitCORE=0
%s
[Install]
WantedBy=default.target
`

// systemdSandbox holds nothing that is newer than systemd 239.
const systemdSandbox = `NoNewPrivileges=yes
LockPersonality=yes
MemoryDenyWriteExecute=yes
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK
SystemCallArchitectures=native
SystemCallFilter=@system-service
SystemCallErrorNumber=EPERM
# ProtectSystem and its kin are left out. In a user unit they hide who owns a
# directory, which approvalbot checks.
`

func systemdText(s service) (string, error) {
	if strings.ContainsAny(s.args[0], `"'\`) {
		return "", errors.New("systemd runs no program with a quote or a backslash in its path; move approvalbot")
	}
	quote := func(word string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
	}
	words := []string{quote(s.args[0])} // systemd expands no $ in the program's path
	for _, arg := range s.args[1:] {
		words = append(words, quote(strings.ReplaceAll(arg, "$", "$$")))
	}
	environment := ""
	for _, key := range slices.Sorted(maps.Keys(s.environment)) {
		environment += "Environment=" + quote(string(key)+"="+s.environment[key]) + "\n"
	}
	sandbox := ""
	if s.sandboxed {
		sandbox = systemdSandbox
	}
	return fmt.Sprintf(systemdUnit, strings.Join(words, " "), environment, sandbox), nil
}

const launchdPlist = xml.Header + `<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>approvalbot</string>
	<key>ProgramArguments</key><array>%s</array>
	<key>EnvironmentVariables</key><dict>%s</dict>
	<key>StandardErrorPath</key>%s
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>Umask</key><integer>63</integer>
	<key>HardResourceLimits</key><dict><key>Core</key><integer>0</integer></dict>
</dict>
</plist>
`

func launchdText(s service) (string, error) {
	elements := func(texts ...string) string {
		var b strings.Builder
		for _, text := range texts {
			b.WriteString("<string>")
			_ = xml.EscapeText(&b, []byte(text)) // a Builder does not fail
			b.WriteString("</string>")
		}
		return b.String()
	}
	environment := ""
	for _, key := range slices.Sorted(maps.Keys(s.environment)) {
		environment += "<key>" + string(key) + "</key>" + elements(s.environment[key])
	}
	return fmt.Sprintf(launchdPlist, elements(s.args...), environment, elements(s.log)), nil
}

func systemManager() (manager, error) {
	home, err := config.Home()
	if runtime.GOOS == "darwin" {
		return launchd(home), err
	}
	return systemd(home), err
}

func launchd(home string) manager {
	file := filepath.Join(home, "Library", "LaunchAgents", "approvalbot.plist")
	domain := fmt.Sprint("gui/", os.Getuid())
	return manager{
		file:      file,
		text:      launchdText,
		start:     [][]string{{"launchctl", "bootstrap", domain, file}},
		stop:      [][]string{{"launchctl", "bootout", domain + "/approvalbot"}},
		notLoaded: []int{3, 113},
		// bootout returns while the old service is still being removed, and bootstrap fails until it is gone.
		retries: 6,
	}
}

func systemd(home string) manager {
	configHome := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return manager{
		file: filepath.Join(configHome, "systemd", "user", "approvalbot.service"),
		text: systemdText,
		start: [][]string{
			{"systemctl", "--user", "daemon-reload"},
			{"systemctl", "--user", "enable", "--now", "approvalbot.service"},
		},
		stop:    [][]string{{"systemctl", "--user", "disable", "--now", "approvalbot.service"}},
		retries: 3,
	}
}

func manage(ctx context.Context, commands [][]string) error {
	for _, command := range commands {
		if said, err := exec.CommandContext(ctx, command[0], command[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %s (%w)", shellquote.Join(command...), cmp.Or(strings.TrimSpace(string(said)), "it failed"), err)
		}
	}
	return nil
}

// Service has the service manager run a subcommand, from now and at each login.
// A service that was running is restarted. It reports whether the manager obeyed.
func (in Installer) Service(ctx context.Context, subcommand ...string) (started bool, err error) {
	m, err := systemManager()
	if err != nil {
		return false, err
	}
	s := service{
		args:      append([]string{in.Program, "--data-dir", in.DataDir}, subcommand...),
		log:       filepath.Join(in.DataDir, "approvalbot.log"),
		sandboxed: subcommand[0] == "serve",
	}
	settings, _ := config.Load(in.DataDir, nil)
	s.environment, _ = settings.ForService()
	if !s.sandboxed { // ssh may run a ProxyCommand, which must be found as in the user's shell
		s.environment["PATH"] = absolutePath()
	}
	allText := strings.Join(slices.AppendSeq(slices.Clone(s.args), maps.Values(s.environment)), " ")
	if strings.ContainsFunc(allText, unicode.IsControl) || !utf8.ValidString(allText) {
		return false, errors.New("a path holds a control character or is not UTF-8, which a service file cannot; rename it")
	}
	text, err := m.text(s)
	if err != nil {
		return false, err
	}
	before, err := userfile.Read(m.file)
	if err != nil {
		return false, err
	}
	change := agent.Change{
		Path:    m.file,
		Before:  before,
		After:   []byte(text),
		Backup:  userfile.BackupOf(m.file, "install"),
		Summary: "Write " + m.file + " and start it",
	}
	if err := in.Apply(ctx, change); err != nil {
		return false, err
	}
	if before != nil {
		_ = manage(ctx, m.stop) // it may not be running
	}
	if err := retry(ctx, m.retries, func() error { return manage(ctx, m.start) }); err != nil {
		in.Say("The service is written but not started, after %d tries (%v).\nIt sends nothing to your phone until it runs. Run this again in a login session, or run: %s",
			m.retries+1, err, shellquote.Join(s.args...))
		return false, nil
	}
	in.Say("The service is started.")
	if runtime.GOOS == "linux" {
		in.Say("To keep it running while you are logged out, run: loginctl enable-linger")
	}
	return true, nil
}

// absolutePath returns PATH without the entries that depend on the working directory.
func absolutePath() string {
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool { return !filepath.IsAbs(folder) })
	return strings.Join(folders, string(filepath.ListSeparator))
}

// retry calls try until it succeeds, the retries are used up or ctx ends, and returns its last error.
func retry(ctx context.Context, retries int, try func() error) error {
	err := try()
	for i := 0; err != nil && i < retries; i++ {
		if !clock.Sleep(ctx, firstPause<<i) {
			return err
		}
		err = try()
	}
	return err
}

// AwaitService waits until the daemon answers, here or through the link to a hub.
func (in Installer) AwaitService(ctx context.Context) error {
	const retries = 6 // about 16 s
	return retry(ctx, retries, func() error {
		status := daemon.Query(ctx, in.DataDir)
		if status.Running {
			return nil
		}
		return fmt.Errorf("the service was started but no daemon answers: %s", status.Problems[0].Message)
	})
}

// RemoveService stops the service and removes its file. If it cannot be stopped, the file stays for another try.
func (in Installer) RemoveService(ctx context.Context) error {
	m, err := systemManager()
	if err != nil {
		return err
	}
	before, err := userfile.Read(m.file)
	if err != nil {
		return err
	}
	change := agent.Change{
		Path:    m.file,
		Before:  before,
		Backup:  userfile.BackupOf(m.file, "uninstall"),
		Summary: "Stop the service and remove " + m.file,
	}
	// systemd cannot disable a unit whose file has gone.
	return in.applyAfter(ctx, change, func() error { return m.halt(ctx) })
}

// halt fails if the service may still be running.
func (m manager) halt(ctx context.Context) error {
	err := manage(ctx, m.stop)
	exit, exited := errors.AsType[*exec.ExitError](err)
	neverRan := errors.Is(err, exec.ErrNotFound) || exited && slices.Contains(m.notLoaded, exit.ExitCode())
	if err == nil || neverRan {
		return nil
	}
	return fmt.Errorf("it may still be running: %w; run this again in a login session or, if it never ran, delete %s", err, m.file)
}

// HasService reports whether the service's file is there.
func HasService() bool {
	m, _ := systemManager()
	_, err := os.Stat(m.file)
	return err == nil
}
