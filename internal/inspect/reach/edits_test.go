package reach_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/providers/claude"
	"approvalbot/internal/providers/codex/payload"
	"approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

// editedProject returns the root of a project that holds every trap for an edit.
func editedProject(t *testing.T) string {
	t.Helper()
	root := kit.TempDir(t) + "/shop"
	for name, body := range map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", ".git/config": "", ".git/hooks/keep": "", "src/a.go": "one\n", "src/deep/b.go": "",
		"../other/a.py": "", "vendor/lib/.git": "gitdir: elsewhere\n", "fixtures/bare/HEAD": "", ".claude/keep": "", "tools/editor/keep": "",
		"package.json": `{"devDependencies":{"husky":"9"}}`, "web/package.json": `{"simple-git-hooks": {"pre-commit": "lint"}}`,
	} {
		kit.Write(filepath.Join(root, name), body)
	}
	for name, target := range map[string]string{
		"inner": "src", "deep": "src/deep", "out": "../other", "dangling": "../other/new", "loop": "loop", "store": ".git",
		"notes.txt": ".git/config", "../linked": "shop", ".git/hooks/pre-push": "../../scripts/check.sh",
		".claude/settings.json": "../config/agent.json", ".vscode": "tools/editor", "CLAUDE.md": "docs/rules.md", "src/.envrc": "env.go",
	} {
		kit.Check(os.Symlink(target, root+"/"+name))
	}
	kit.Check(os.Link(root+"/../other/a.py", root+"/twin.py"))
	kit.Check(syscall.Mkfifo(root+"/pipe", 0o600))
	kit.Check(os.Chmod(kit.Write(root+"/bin/format", ""), 0o700))
	return root
}

func claudeEdits(directory, file, tool, input string) bool {
	return requests.Here(claude.Read(kit.Tool(tool, input, `"cwd":`+kit.JSON(directory)))).Snapshot.Reach.Edits
}

func writeIsCovered(directory, file, content string) bool {
	return claudeEdits(directory, file, "Write", fmt.Sprintf(`{"file_path":%s,"content":%s}`, kit.JSON(file), kit.JSON(content)))
}

func TestEditsCoverOrdinaryFiles(t *testing.T) {
	root := editedProject(t)
	for _, name := range []string{
		"src/a.go", "new/folder/b.py", "README.md", "Makefile", "package.json", ".gitignore", "inner/a.go", "src/../c.go",
		"src/hooks/useCart.ts", "config/app.json", "scripts/build.sh", "docs/Über uns.md", "app/[id]/page.tsx", "src/header.go",
	} {
		kit.Equal(t, name, writeIsCovered(root, root+"/"+name, "x\n"), true)
	}
	linked := filepath.Dir(root) + "/linked"
	kit.Equal(t, "through a link to the root", writeIsCovered(linked, linked+"/src/a.go", "x\n"), true)
	kit.Equal(t, "from a subfolder", writeIsCovered(root+"/src", "../README.md", "x\n"), true)
}

func TestEditsDoNotStretch(t *testing.T) {
	root := editedProject(t)
	for kind, names := range map[string]string{
		"outside":         "../other/a.py ../shop2/a.py /tmp/a.py ~/a.py out/a.py dangling loop out/../a.py deep/../../a.py",
		"not one file":    "twin.py pipe src . src/.envrc",
		"git":             ".git/hooks/pre-commit .git/info/attributes .gitattributes .gitmodules src/.git store/index notes.txt team.gitconfig",
		"repositories":    "vendor/lib/a.go fixtures/bare/config fixtures/bare/hooks/update src/HEAD HEAD src/commondir new.git/config",
		"behind settings": "scripts/check.sh config/agent.json tools/editor/tasks.json docs/rules.md src/env.go Config/Agent.json",
		"spellings":       ".GIT/config Agents.MD ．git/config agentſ.md .g\u200cit/config GIT~1/config AGENTS.md. AGENTS.md::$DATA sKill.md gemını.md",
		"agents":          ".claude/settings.json .mcp.json src/CLAUDE.md AGENTS.override.md .cursorrules .windsurf/hooks.json opencode.jsonc .unheard-of/a",
		"OpenCode":        "opencode.json .opencode/plugins/a.js tui.json web/tui.jsonc CONTEXT.md",
		"Copilot":         ".github/copilot-instructions.md .github/hooks/a.json .copilot/settings.json web/a.instructions.md",
		"Gemini and Qwen": ".gemini/settings.json GEMINI.md gemini-extension.json .qwen/settings.json QWEN.md QWEN.local.md qwen-extension.json",
		"editors":         ".idea/workspace.xml .zed/tasks.json .nvim.lua .dir-locals.el .devcontainer/Dockerfile shop.code-workspace",
		"hook managers":   ".husky/pre-commit lefthook-local.yaml .pre-commit-config.yaml tools/hooks/pre-commit web/package.json",
		"CI":              ".github/workflows/ci.yml .forgejo/workflows/a.yml .travis.yml Jenkinsfile azure-pipelines.yml ci/action.yaml",
		"runtimes":        "bin/format mise.toml node_modules/vitest/index.js env/lib/site-packages/a.py sitecustomize.py .cargo/config.toml",
		"sensitive":       ".env prod.env certs/a.pem id_rsa .claude/.gitignore",
	} {
		for name := range strings.FieldsSeq(names) {
			kit.Equal(t, kind+": "+name, writeIsCovered(root, name, "x\n"), false)
		}
	}
	kit.Equal(t, "a new hook section", writeIsCovered(root, "package.json", "{\"husky\":\n{}}"), false)
	kit.Equal(t, "a credential", writeIsCovered(root, "src/a.go", "url = postgres://shop:Plum52Lantern@db1/shop\n"), false)
}

func TestEditsNeedAnOrdinaryRoot(t *testing.T) {
	for root, want := range map[string]bool{
		"/home/dev/shop": true, "/home/dev/shop/.claude/worktrees/fix": true, "/home/dev/.codex/worktrees/1/shop": true,
		"/home/dev/shop/.gemini/worktrees/w": true, "/home/dev/shop/.qwen/worktrees/w": true, "/home/dev/.local/share/opencode/worktree/1f/w": true,
		"": false, "/home": false, "/HOME/Dev": false, "/home/dev/.config/nvim": false, "/srv/shop/.idea": false, "/etc/nginx": false,
	} {
		edit := reach.Edit{File: project.File{Name: "a", Real: root + "/a", Plain: true}}
		found := project.Context{Directory: root, Root: root, Home: "/home/dev"}
		kit.Equal(t, root, reach.OfEdits([]reach.Edit{edit}, root, found).Edits, want)
	}
}

func TestEditsCoverOnlyKnownArguments(t *testing.T) {
	root := editedProject(t)
	for _, c := range []struct {
		tool, input string
		want        bool
	}{
		{"Edit", `{"file_path":"a","old_string":"x","new_string":"y","replace_all":true}`, true},
		{"Edit", `{"file_path":"a","old_string":"x","new_string":"y","mode":493}`, false},
		{"NotebookEdit", `{"notebook_path":"a","cell_id":"c1","new_source":"y","edit_mode":"insert"}`, true},
		{"NotebookEdit", `{"notebook_path":"a","cell_id":"c1","edit_mode":"delete"}`, false},
		{"Read", `{"file_path":"a"}`, false},
		{"mcp__files__write", `{"file_path":"a","content":"x"}`, false},
	} {
		kit.Equal(t, c.tool+c.input, claudeEdits(root, "a", c.tool, c.input), c.want)
	}
}

func TestEditsCoverAPatchOnlyAsAWhole(t *testing.T) {
	root := editedProject(t)
	for rest, want := range map[string]bool{
		"": true,
		"*** Update File: src/a.go\n@@\n-one\n+two\n":    true,
		"*** Delete File: src/a.go\n":                    false,
		"  *** Delete File: src/a.go\n":                  false,
		"*** Update File: src/a.go\n*** Move to: b.go\n": false,
		"*** Add File: out/b.py\n+x\n":                   false,
		"*** Add File:  b.go\n+x\n":                      false,
		"*** Add File: \n+x\n":                           false,
		"*** Environment ID: staging\n":                  false,
	} {
		patch := "*** Begin Patch\n*** Add File: new.go\n+x\n" + rest + "*** End Patch\n"
		request := kit.Tool("apply_patch", `{"command":`+kit.JSON(patch)+`}`, `"cwd":`+kit.JSON(root))
		kit.Equal(t, patch, requests.Here(payload.ReadHook(request)).Snapshot.Reach.Edits, want)
		kit.Equal(t, "with no context", requests.Bare(payload.ReadHook(request)).Snapshot.Reach.Edits, false)
	}
}

func TestEditsCoverAFileChangeOfCodexsDaemon(t *testing.T) {
	root := editedProject(t)
	for _, c := range []struct {
		params, kind string
		want         bool
	}{
		{`{"grantRoot":null,"reason":"Fix it"}`, `{"type":"update","move_path":null}`, true},
		{`{}`, `{"type":"add"}`, true},
		{`{}`, `{"type":"delete"}`, false},
		{`{}`, `{"type":"update","move_path":"b.go"}`, false},
		{`{}`, `{}`, false},
		{`{"grantRoot":"src"}`, `{"type":"add"}`, false},
		{`{"environmentId":"staging"}`, `{"type":"add"}`, false},
	} {
		request := fmt.Appendf(nil, `{"method":"item/fileChange/requestApproval","cwd":%q,"params":%s,"changes":[{"path":"src/a.go","kind":%s,"diff":"+x\n"}]}`,
			root, c.params, c.kind)
		kit.Equal(t, c.params+c.kind, requests.Here(payload.ReadApp(request)).Snapshot.Reach.Edits, c.want)
	}
}
