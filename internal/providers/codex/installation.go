package codex

type installation struct{}
