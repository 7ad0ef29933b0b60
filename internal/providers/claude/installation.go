package claude

type installation struct{}
