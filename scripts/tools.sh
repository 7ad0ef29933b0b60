# Sourced by the other scripts, from the root of the repository.
# shellcheck shell=bash

tools=$PWD/.cache/tools
PATH=$tools/node/bin:$PATH:/usr/sbin:$tools/conda/bin:$tools/bin
export PATH

# need PROGRAM CONDA_PACKAGE SYSTEM_PACKAGE installs a program that is missing.
# conda-forge comes first, because it changes nothing outside this checkout.
# A SYSTEM_PACKAGE with an @ is a Go module, and is built from source.
# An empty CONDA_PACKAGE leaves conda-forge out.
need() {
	command -v "$1" >/dev/null && return
	echo "Installing $1" >&2
	if [ -n "$2" ] && command -v micromamba >/dev/null; then
		local verb=create
		[ -d "$tools/conda/conda-meta" ] && verb=install
		micromamba "$verb" --yes --quiet --prefix "$tools/conda" --channel conda-forge "$2"
	elif [[ $3 == *@* ]]; then
		GOBIN=$tools/bin go install "$3"
	elif command -v apt-get >/dev/null; then
		local sudo=
		[ "$(id -u)" = 0 ] || sudo=sudo
		$sudo apt-get update -qq && $sudo apt-get install -qq --yes --no-install-recommends "$3"
	elif command -v brew >/dev/null; then
		brew install "$3"
	else
		echo "$1 is missing; install the package $3 and run this again" >&2
		return 1
	fi
}

# need_node installs Node.js if it is missing or older than 22, which Qwen Code needs.
need_node() {
	node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null && return
	echo "Installing Node.js" >&2
	if command -v micromamba >/dev/null; then
		micromamba create --yes --quiet --prefix "$tools/node" --channel conda-forge nodejs=24
	else
		need npm "" npm
		npm install --global --prefix "$tools/node" --no-audit --no-fund node@24
	fi
	hash -r
}
