package filenames

// A place is a file or a folder, wherever it lies. It may take two parts of a path to name.
var (
	// A shell's start-up files often export tokens.
	secretPlaces = names{
		".ssh", ".aws", ".gnupg", ".kube", ".docker", ".azure", ".password-store", ".claude.json", ".mcp.json",
		".env", ".envrc", ".dev.vars", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".vault-token", ".git-credentials", ".gitconfig",
		".bashrc", ".bash_profile", ".bash_login", ".zshrc", ".zshenv", ".zprofile", ".zlogin", ".profile", ".bash_history", ".zsh_history",
		"authorized_keys", "id_rsa", "id_ed25519", "id_ecdsa", "id_dsa", "credentials.json", ".credentials.json", "credentials.toml",
		".htpasswd", ".terraformrc", ".yarnrc.yml", "secrets.json", "secrets.toml", "secrets.yaml", "secrets.yml",
		".git/config", ".config/gh", ".config/gcloud", "state/approvalbot", "library/keychains", ".cargo/credentials",
		".codex/auth.json", ".codex/config.toml", ".claude/settings.local.json", ".cursor/mcp.json", ".gemini/oauth_creds.json",
	}
	agentFolders   = names{".claude", ".codex", ".cursor", ".gemini", ".qwen", ".opencode", ".copilot"}
	settingsPlaces = names{
		"opencode.json", "opencode.jsonc", ".husky", ".githooks", ".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml",
		".gitlab-ci.yml", ".circleci", "launchagents", "launchdaemons", ".git/hooks", ".git/config.worktree",
		".github/workflows", ".github/actions", ".github/hooks", ".vscode/tasks.json", ".vscode/settings.json",
		".config/systemd", "lib/systemd", "share/systemd", "run/systemd", ".config/autostart", ".config/fish", ".config/git", ".config/opencode",
	}
	runningPlaces = names{
		"githooks", "git-hooks", "git_hooks", ".lefthook", ".lefthook-local", ".devcontainer", ".buildkite", ".woodpecker", ".teamcity", ".semaphore", "zuul.d",
		".gitea/workflows", ".forgejo/workflows", ".gitlab/ci", ".vscode/launch.json", ".zed/settings.json", ".zed/tasks.json", ".idea/runconfigurations",
		".windsurf", ".roo", ".kiro", ".continue", ".clinerules", ".mise", ".config/mise", "mise/config.toml", ".cargo/config", ".cargo/config.toml",
	}
)

// These name the last part of a path.
var (
	secretFiles      = names{"*.pem", "*.key", "*.p12", "*.pfx", "*.p8", "*.ppk", "*.jks", "*.keystore", "*.tfstate", "*.tfvars", "*.kubeconfig"}
	environmentFiles = names{"*.env", ".dev.vars", ".flaskenv"}

	runningFiles = names{
		// Git and its hook managers.
		".gitmodules", "*lefthook*.y*ml", "*lefthook*.toml", "*lefthook*.json*", ".pre-commit-config.y*ml", "husky.config.*", ".huskyrc*",
		"*simple-git-hooks.*", "lint-staged.config.*", ".lintstagedrc*", "commitlint.config.*", ".overcommit.yml",
		"prek.toml", "hk.pkl", "captainhook.json", "grumphp.y*ml*", "*rusty-hook.toml", "cog.toml",
		// Agents.
		"mcp.json", "mcp_config.json", "mcp-config.json", "*mcp_settings.json", "hooks.json", "managed-settings.json", ".approvalbot.toml",
		"claude_desktop_config.json", "gemini-extension.json", "qwen-extension.json", "crush.json", ".crush.json", ".aider.conf.yml",
		// Editors.
		"*.code-workspace", "*.sublime-project", "*.sublime-build", "devcontainer.json", ".devcontainer.json", "devfile.y*ml", ".gitpod.yml",
		"_vimrc", ".vimrc", "_exrc", ".exrc", ".nvim.lua", ".dir-locals.el", "session.vim", "rust-analyzer.toml",
		// CI and hosting.
		"jenkinsfile*", "*.jenkinsfile", "*gitlab-ci.y*ml", "azure-pipelines*.y*ml", "bitbucket-pipelines.y*ml", "*appveyor.y*ml",
		"cloudbuild*.y*ml", "cloudbuild*.json", "buildspec*.y*ml", "buildkite.y*ml", "codemagic.y*ml", "bitrise.y*ml", "codefresh.y*ml",
		"action.y*ml", "dangerfile*", "renovate.json*", ".renovaterc*", "atlantis.y*ml", "netlify.toml", "vercel.json", "amplify.y*ml",
		"circle.y*ml", "wercker.y*ml", "buddy.y*ml", "screwdriver.y*ml", "zuul.y*ml", ".zuul.y*ml", ".travis.yml", ".drone.y*ml", ".cirrus.yml", ".woodpecker.y*ml",
		// What runs when a shell enters the folder, or when an interpreter or an installed tool starts.
		"mise.toml", "mise.*.toml", ".mise.toml", ".mise.*.toml", "devbox.json", "devenv.nix", "flake.nix", "shell.nix", "rust-toolchain*",
		".pnpmfile.*js", ".yarnrc", "bunfig.toml", "pyvenv.cfg", "sitecustomize.py", "usercustomize.py",
	}

	// The hooks go by name, since core.hooksPath can point anywhere.
	gitHooks = names{
		"applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit*", "pre-merge-commit", "prepare-commit-msg*",
		"commit-msg*", "post-commit*", "pre-rebase*", "post-checkout*", "post-merge*", "pre-push*", "post-rewrite*",
		"pre-receive", "proc-receive", "post-receive", "post-update", "reference-transaction", "push-to-checkout",
		"pre-auto-gc", "post-index-change", "sendemail-validate", "fsmonitor-watchman*",
	}
)

// hookPlaces are the ends of the paths, and the folders, from which hooks, plugins and rules are loaded.
var hookPlaces = []string{
	".approvalbot.toml", ".claude/settings.json", ".claude/settings.local.json", ".claude/plugins", "settings.json.approvalbot-guard",
	"claude-code/managed-settings.json", "claudecode/managed-settings.json", "managed-settings.d",
	".codex/hooks.json", ".codex/config.toml", "codex/requirements.toml", "codex/managed_config.toml",
	"opencode.json", "opencode.jsonc", ".config/opencode/plugin", ".config/opencode/plugins", ".opencode/plugin", ".opencode/plugins",
	".copilot/extensions", ".copilot/hooks", ".copilot/config.json", ".copilot/settings.json",
}

// guardedNames may steer a tool or an agent, so no grant of edits covers them. They are too often
// something else, or changed in everyday work, to earn a hint. No folder passes for a repository without HEAD.
var guardedNames = names{
	"head", "commondir", "gitdir", "packed-refs", "config.worktree", "*.git", "*gitconfig*", "*.gitattributes", "lefthook*",
	"agents.md", "agents.*.md", "agent.md", "claude.md", "claude.*.md", "gemini.md", "qwen.md", "qwen.*.md", "crush.md", "warp.md", "codex.md", "context.md",
	"skill.md", "copilot-instructions.md", "*.instructions.md", "*.prompt.md", "*.agent.md", "*.chatmode.md", "*.mdc", "opencode.json*", "tui.json*",
	"*.sublime-workspace", "*.iml", "*.ipr", "*.iws", "xcshareddata", "xcuserdata", "azure-pipelines*",
	"mise", "node_modules", "venv", "site-packages", "*.pth", "sitecustomize*", "usercustomize*",
}

// ordinaryHiddenFiles are the only names with a leading dot that edits cover.
// Nearly every tool keeps its settings under such a name, also those that we have not heard of.
var ordinaryHiddenFiles = names{".gitignore", ".gitkeep", ".keep", ".dockerignore", ".prettierignore", ".eslintignore", ".env.example", ".env.sample", ".env.template"}

var (
	vitalFiles = names{"/proc/sysrq-trigger", "/etc/passwd", "/etc/shadow", "/etc/group", "/etc/sudoers", "/etc/fstab"}
	gitRecords = names{"objects", "refs", "head", "index", "packed-refs"}
	rawDisks   = names{"sd*", "hd*", "vd*", "xvd*", "nvme*", "mmcblk*", "disk*", "rdisk*", "md*", "dm-*", "mapper", "loop*", "mem", "kmem"}

	stores          = names{".git", "node_modules", "venv", ".venv", ".tox", ".next", ".direnv", "worktrees", ".worktrees", "*cache"}
	checkoutFolders = []string{"/worktrees/", "/.worktrees/", "/opencode/worktree/"}

	backupEndings  = names{".bak", ".backup", ".old", ".orig", ".save"}
	sampleWords    = names{"example", "sample", "template", "dist"}
	programEndings = names{
		".sh", ".bash", ".zsh", ".ksh", ".fish", ".ps1", ".bat", ".cmd", ".awk", ".sed", ".jq", ".exp", ".tcl", ".vim", ".el", ".applescript",
		".py", ".ipynb", ".rb", ".rake", ".pl", ".php", ".lua", ".r", ".jl", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx",
		".go", ".rs", ".c", ".cpp", ".cs", ".java", ".kt", ".kts", ".groovy", ".gradle", ".scala", ".clj", ".swift", ".dart", ".ex", ".exs", ".hs", ".zig",
		".sql", ".psql", ".ddl", ".cql", ".cypher", ".redis", ".graphql", ".gql", ".prisma", ".http", ".hurl",
		".yml", ".yaml", ".tf", ".hcl", ".bicep", ".nix", ".pp", ".mk", ".just",
	}
)
