package secrets

// The words by which names and values are judged, in lower case. Each list is
// plain data, so it costs nothing at start-up.

// Words of a name that say what it holds.
var (
	passwordWords = []string{
		"pass", "pwd", "pw", "passcode", "psk", "requirepass", "sshpass", "dbpass", "pgpass",
		"storepass", "keypass", "srcstorepass", "deststorepass", "srckeypass", "destkeypass", "bindpw", "rootpw",
	}
	passwordEndings = []string{"password", "passwd", "passphrase"}
	keyEndings      = []string{"apikey", "accesskey", "secretkey", "privatekey", "authkey", "masterkey"}
	secretWords     = []string{"credential", "credentials", "mnemonic"}

	// tokenWords are sure only after another word, as in GITHUB_PAT.
	tokenWords = []string{"auth", "pat", "jwt", "otp", "sessionid", "creds"}

	// These are never sure.
	vagueWords     = []string{"keys", "tokens", "secrets", "passwords", "appid", "pin", "community"}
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
	"boolean", "bool", "number", "int", "any", "unknown",
	"include", "omit", "same-origin", "bearer", "basic",
	"set", "unset", "missing", "present", "found", "empty", "ok", "enabled", "disabled", "required", "optional",
	"read", "write", "inherit", "latest",
}

// authSchemes come before the credential in an Authorization header.
var authSchemes = []string{"bearer", "basic", "token", "digest", "apikey", "bot", "oauth", "negotiate", "ntlm"}

// referencePrefixes start a value that a template or a program fills in.
var referencePrefixes = []string{
	"sha256:", "{{", "`", "os.", "process.", "self.", "this.", "config.",
	"env.", "env:", "args.", "settings.", "var.", "secrets.", "req.", "import.meta.", "exports.", "op://",
}

// placeholderWords say that a value is made up.
var placeholderWords = []string{
	"test", "testing", "dummy", "fake", "mock", "stub", "example", "sample", "placeholder", "your",
	"redacted", "masked", "invalid", "bogus", "unused", "xxx", "xxxx", "xxxxx",
}

// fillerWords make up the rest of such a value.
var fillerWords = []string{
	"secret", "token", "password", "pass", "key", "api", "auth", "access", "refresh", "session", "client", "jwt",
	"value", "here", "my", "some", "new", "old", "valid", "expired", "wrong", "bad", "not", "real", "for", "only",
	"build", "ci", "dev", "local", "sk", "foo", "bar", "x", "a",
}

// smallWords follow the name of an option in a sentence about it.
var smallWords = []string{
	"flag", "flags", "option", "options", "argument", "parameter", "switch", "support", "handling",
	"a", "an", "the", "and", "or", "but", "is", "was", "are", "to", "for", "in", "on", "of", "with", "from",
	"as", "so", "if", "when", "that", "which", "now", "no", "not", "instead", "takes", "can", "will", "must",
}

// credentialVerbs are subcommands that are often given a credential.
var credentialVerbs = []string{
	"login", "signin", "signup", "register", "auth", "authorize", "authenticate", "unlock", "encrypt", "decrypt", "encryption",
}

// configVerbs are followed by a setting's name and its value.
var configVerbs = []string{"set", "config", "env:set", "config:set", "setenv", "setx", "connect", "modify"}

// numberedWords hold a digit and are still words.
var numberedWords = []string{
	"sha256", "sha512", "base64", "base32", "oauth2", "ed25519", "argon2", "argon2id", "pbkdf2", "aes256", "uint8array",
}

// fileExtensions end the name of a file that holds a credential, which is itself none.
var fileExtensions = []string{
	".json", ".yaml", ".yml", ".toml", ".ini", ".conf", ".env", ".txt", ".xml",
	".pem", ".key", ".crt", ".p12", ".pfx", ".p8", ".jks", ".gpg", ".asc",
}
