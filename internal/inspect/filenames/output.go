package filenames

import (
	"path"
	"slices"
	"strings"
)

// IsBuildOutput reports whether a base name is one that tools give to what they can make again.
// The name alone proves nothing: a folder named build may hold sources.
func IsBuildOutput(base string) bool {
	base = strings.ToLower(base)
	if strings.Contains(base, ".env") { // as .env.test
		return false
	}
	return slices.Contains(outputNames, base) || slices.Contains(outputEndings, path.Ext(base)) ||
		strings.HasSuffix(base, ".synctex.gz") || strings.HasPrefix(base, "cmake-build-") ||
		strings.HasPrefix(base, ".") && strings.HasSuffix(base, "cache")
}

// InSureOutput reports whether a clean path lies in a folder that only tools fill, whether or not git ignores it.
func InSureOutput(name string) bool {
	return slices.ContainsFunc(sureOutput, func(folder string) bool { return strings.Contains("/"+name+"/", "/"+folder+"/") })
}

var sureOutput = []string{
	"node_modules", "__pycache__", ".next", ".turbo", "var/lib/apt/lists", "Library/Caches", "Xcode/DerivedData",
	".npm/_cacache", ".npm/_npx", ".bun/install/cache", ".gradle/caches", ".m2/repository", ".cargo/registry", ".nuget/packages", ".pub-cache",
}

// HoldsDependencies is true of the names of folders into which tools clone what a project depends on.
func HoldsDependencies(base string) bool {
	return slices.Contains([]string{"node_modules", "_deps", "checkouts", "gems", ".terraform"}, base)
}

var outputNames = []string{
	"node_modules", "bower_components", "jspm_packages", ".pnpm-store", "vendor", "pods", "deps", "elm-stuff",
	"dist", "build", "_build", ".build", "out", ".output", "target", "obj", "bin", "_site", "storybook-static", "deriveddata", "zig-out", "dist-newstyle",
	"cache", "__pycache__", "cmakefiles", "cmakecache.txt", ".venv", "venv", ".tox", ".nox", ".eggs", ".hypothesis",
	".next", ".nuxt", ".svelte-kit", ".angular", ".astro", ".docusaurus", ".expo", ".turbo", ".vite", ".nx", ".gradle", ".dart_tool", ".stack-work", ".cxx", ".terraform",
	"coverage", ".coverage", "coverage.out", "coverage.xml", "lcov.info", "htmlcov", ".nyc_output", "test-results", "playwright-report", ".ds_store",
}

var outputEndings = []string{
	".pyc", ".pyo", ".egg-info", ".o", ".obj", ".a", ".so", ".dylib", ".dll", ".exe", ".class", ".beam", ".hi", ".rlib", ".gcda", ".gcno", ".dsym",
	".tsbuildinfo", ".map", ".test", ".out", ".aux", ".toc", ".fls", ".fdb_latexmk", ".bbl", ".blg", ".lof", ".lot", ".nav", ".snm", ".log",
}
