package secrets

import "strings"

const (
	shortestPrefix = 3
	shortestBody   = 12 // the least that follows a vendor's prefix in a plausible token
)

// A vendor is a family of token prefixes. Vendors change their lengths without
// notice, so no upper bound applies.
type vendor struct {
	kind     Kind
	prefixes []string
	extra    string // what a body may hold besides letters and digits
	common   bool   // the prefix also starts ordinary names, so the body must look random
}

var vendors = []vendor{
	{
		kind:     "GitHub token",
		prefixes: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"},
		extra:    "_",
	},
	{
		kind:     "GitLab token",
		prefixes: []string{"glpat-", "gloas-", "gldt-", "glrt-", "glcbt-", "glptt-", "glft-", "glsoat-"},
		extra:    "_-.",
	},
	{kind: "Anthropic key", prefixes: []string{"sk-ant-"}, extra: "_-"},
	{kind: "OpenAI key", prefixes: []string{"sk-proj-", "sk-svcacct-", "sk-admin-"}, extra: "_-"},
	{
		kind:     "Slack token",
		prefixes: []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xoxc-", "xapp-1-"},
		extra:    "-",
	},
	{
		kind:     "Stripe key",
		prefixes: []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"},
	},
	{kind: "AWS key", prefixes: []string{"AKIA"}},
	{kind: "AWS key", prefixes: []string{"ASIA", "ABIA", "ACCA"}, common: true},
	{kind: "Google key", prefixes: []string{"AIza", "GOCSPX-"}, extra: "_-"},
	{kind: "OAuth token", prefixes: []string{"ya29."}, extra: "_-."},
	{kind: "PyPI token", prefixes: []string{"pypi-Ag"}, extra: "_-"},
	{kind: "Docker token", prefixes: []string{"dckr_pat_", "dckr_oat_"}, extra: "_-"},
	{kind: "DigitalOcean token", prefixes: []string{"dop_v1_", "doo_v1_", "dor_v1_"}},
	{
		kind:     "Shopify token",
		prefixes: []string{"shpat_", "shpca_", "shppa_", "shpss_"},
	},
	{kind: "Tailscale key", prefixes: []string{"tskey-"}, extra: "-"},
	{kind: "age key", prefixes: []string{"AGE-SECRET-KEY-"}},
	{kind: "npm token", prefixes: []string{"npm_"}, common: true},
	{kind: "Hugging Face token", prefixes: []string{"hf_"}, common: true},
	{kind: "Vault token", prefixes: []string{"hvs.", "hvb."}, extra: "_-", common: true},
	{kind: "SendGrid key", prefixes: []string{"SG."}, extra: "_-.", common: true},
	{
		kind: "API key",
		prefixes: []string{
			"sk-", "sk_", "xai-", "gsk_", "pplx-", "r8_", "sbp_", "sb_secret_", "lin_api_",
			"ntn_", "figd_", "nfp_", "sntrys_", "sntryu_", "glsa_", "glc_", "pul-", "PMAK-",
			"ATATT", "dp.st.", "dp.pt.", "rubygems_", "nvapi-", "fo1_", "sq0atp-", "sq0csp-",
		},
		extra:  "_-",
		common: true,
	},
}

func tokens(text string) []Span {
	var spans []Span
	mayHoldToken := false // if not, gitleaks' rules need not be loaded
	for i := 0; i < len(text); i++ {
		start := i
		i = skip(text, i, inRun)
		run := text[start:i]
		if len(run) < 8 {
			continue
		}
		mayHoldToken = mayHoldToken || len(run) >= 30 || looksRandom(run, 8)
		if len(run) >= shortestPrefix+shortestBody {
			spans = prefixed(spans, text[:i], start)
			spans = structured(spans, text[:i], start)
		}
	}
	if mayHoldToken {
		spans = append(spans, gitleaks(text)...)
	}
	return spans
}

// prefixed finds vendor tokens in the run text[start:].
func prefixed(spans []Span, text string, start int) []Span {
	for _, v := range vendors {
		for _, prefix := range v.prefixes {
			for i := start; ; {
				at := strings.Index(text[i:], prefix)
				if at < 0 {
					break
				}
				at += i
				i = at + len(prefix)
				if v.common && !startsWord(text, at) {
					continue
				}
				body := i
				i = skip(text, body, alnumOr(v.extra))
				if v.issues(text[body:i]) {
					spans = append(spans, Span{Start: at, End: i, Kind: v.kind})
				}
			}
		}
	}
	return spans
}

// issues reports whether body could follow the prefix of one of v's tokens.
func (v *vendor) issues(body string) bool {
	if v.common {
		return looksRandom(body, shortestBody+4)
	}
	return len(body) >= shortestBody
}

// startsWord also accepts a start after an escape such as \n or %3D.
func startsWord(text string, at int) bool {
	afterEscape := byteAt(text, at-2) == '\\' || byteAt(text, at-3) == '%'
	return afterEscape || !isAlnum(byteAt(text, at-1))
}

// structured finds a JWT or the secret half of a bot token in the run text[start:].
func structured(spans []Span, text string, start int) []Span {
	const shortest = 30
	if at := strings.Index(text[start:], "eyJ"); at >= 0 {
		jwt := text[start+at:]
		if len(jwt) >= shortest && strings.Count(jwt, ".") >= 2 {
			spans = append(spans, Span{Start: start + at, End: len(text), Kind: "JWT"})
		}
	}
	if endsInBotID(text[:start]) {
		end := skip(text, start, alnumOr("_-"))
		body := text[start:end]
		usualShape := strings.HasPrefix(body, "AA") || len(body) == 35
		if len(body) >= shortest && usualShape {
			spans = append(spans, Span{Start: start, End: end, Kind: "bot token"})
		}
	}
	return spans
}

// endsInBotID reports whether text ends in several digits and a colon.
func endsInBotID(text string) bool {
	const digits = 5
	id, ok := strings.CutSuffix(text, ":")
	return ok && len(id) >= digits && consistsOf(id[len(id)-digits:], isDigit)
}
