package secrets

// The words by which names and values are judged, in lower case. Each list is
// plain data, so it costs nothing at start-up.

// Words of a name that say what it holds.
var (
	passwordWords = []string{
		"pass", "pwd", "pw", "passcode", "psk", "requirepass", "sshpass", "dbpass", "pgpass",
		"storepass", "keypass", "srcstorepass", "deststorepass",
	}
	passwordEndings = []string{"password", "passwd", "passphrase"}
	keyEndings      = []string{"apikey", "accesskey", "secretkey", "privatekey", "authkey", "masterkey"}
	secretWords     = []string{"credential", "credentials", "mnemonic"}

	// tokenWords are sure only after another word, as in GITHUB_PAT.
	tokenWords = []string{"auth", "pat", "jwt", "otp", "sessionid", "creds"}

	// These are never sure.
	vagueWords     = []string{"keys", "tokens", "secrets", "passwords", "appid"}
	signatureWords = []string{"signature", "sig", "hmac", "salt"}
)

// Words that come before "key" or "token" and say whether it is a secret one.
var (
	secretKeys = []string{
		"api", "access", "secret", "private", "signing", "encryption", "master", "license", "auth",
		"client", "app", "account", "service", "subscription", "shared", "admin", "session", "role",
	}
	publicKeys = []string{
		"public", "pub", "publishable", "sort", "primary", "foreign", "partition", "cache",
		"idempotency", "host", "object",
		"s", // what is left of S3
	}
	publicTokens = []string{"page", "next", "stop", "bos", "eos", "pad", "unk"}
)

// describingWords end a name that is about a secret, as TOKEN_FILE is.
var describingWords = []string{
	"file", "files", "path", "dir", "name", "names", "id", "ids", "arn", "ref", "type",
	"command", "cmd", "helper", "env", "var", "stdin", "fd",
	"length", "len", "size", "count", "limit", "ttl", "expiry", "timeout",
	"url", "uri", "endpoint", "host", "port", "sock", "header", "method",
	"mode", "policy", "prompt", "user", "username", "version", "enabled", "jar", "provider", "store",
}

// switchWords start the name of a yes-or-no option, such as --no-password.
var switchWords = []string{
	"no", "ask", "use", "with", "without", "skip", "show", "print", "allow",
	"enable", "disable", "require", "prompt", "generate", "has", "is",
}

// plainValues are no secret under any name.
var plainValues = []string{
	"", "-", "0", "1", "true", "false", "yes", "no", "on", "off",
	"null", "none", "nil", "undefined", "string", "str", "%s",
	"include", "omit", "same-origin", "bearer", "basic",
}

// authSchemes come before the credential in an Authorization header.
var authSchemes = []string{"bearer", "basic", "token", "digest", "apikey", "bot", "oauth", "negotiate", "ntlm"}

// referencePrefixes start a value that a template or a program fills in.
var referencePrefixes = []string{
	"sha256:", "{{", "`", "os.", "process.", "self.", "this.", "config.",
	"env.", "env:", "args.", "settings.", "var.", "secrets.", "req.",
}
