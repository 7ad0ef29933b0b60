package secrets

import "strings"

// shortestBody is the least that follows a vendor's prefix in a plausible token.
const shortestBody = 12

// A vendor is a family of token prefixes. Vendors change their lengths without
// notice, so no upper bound applies.
type vendor struct {
	kind     Kind
	prefixes []string
	extra    string // what a body may hold besides letters and digits
	common   bool   // the prefix also starts ordinary names, so the body must look random
}

var vendors = []vendor{
	{"GitHub token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, "_", false},
	{"GitLab token", []string{"glpat-", "gloas-", "gldt-", "glrt-", "glcbt-", "glptt-", "glft-", "glsoat-"}, "_-.", false},
	{"Anthropic key", []string{"sk-ant-"}, "_-", false},
	{"OpenAI key", []string{"sk-proj-", "sk-svcacct-", "sk-admin-"}, "_-", false},
	{"Slack token", []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xoxc-", "xapp-1-"}, "-", false},
	{"Stripe key", []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}, "", false},
	{"AWS key", []string{"AKIA"}, "", false},
	{"AWS key", []string{"ASIA", "ABIA", "ACCA"}, "", true},
	{"Google key", []string{"AIza", "GOCSPX-"}, "_-", false},
	{"OAuth token", []string{"ya29."}, "_-.", false},
	{"PyPI token", []string{"pypi-Ag"}, "_-", false},
	{"Docker token", []string{"dckr_pat_", "dckr_oat_"}, "_-", false},
	{"DigitalOcean token", []string{"dop_v1_", "doo_v1_", "dor_v1_"}, "", false},
	{"Shopify token", []string{"shpat_", "shpca_", "shppa_", "shpss_"}, "", false},
	{"Tailscale key", []string{"tskey-"}, "-", false},
	{"age key", []string{"AGE-SECRET-KEY-"}, "", false},
	{"npm token", []string{"npm_"}, "", true},
	{"Hugging Face token", []string{"hf_"}, "", true},
	{"Vault token", []string{"hvs.", "hvb."}, "_-", true},
	{"SendGrid key", []string{"SG."}, "_-.", true},
	{"API key", []string{"sk-", "sk_", "xai-", "gsk_", "pplx-", "r8_", "sbp_", "sb_secret_", "lin_api_", "ntn_", "figd_", "nfp_",
		"sntrys_", "sntryu_", "glsa_", "glc_", "pul-", "PMAK-", "ATATT", "dp.st.", "dp.pt.", "rubygems_", "nvapi-", "fo1_", "sq0atp-", "sq0csp-"}, "_-", true},
}

func inRun(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

func tokens(text string) []Span {
	var spans []Span
	candidate := false
	for i := 0; i < len(text); i++ {
		start := i
		if i = skip(text, i, inRun); i-start < 8 {
			continue
		}
		candidate = candidate || looksRandom(text[start:i], 8) || i-start >= 30
		if i-start >= shortestBody+3 {
			spans = prefixed(spans, text[:i], start)
			spans = structured(spans, text[:i], start)
		}
	}
	if candidate {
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
				if i-body >= shortestBody && (!v.common || looksRandom(text[body:i], shortestBody+4)) {
					spans = append(spans, Span{at, i, v.kind})
				}
			}
		}
	}
	return spans
}

// startsWord also accepts a start after an escape such as \n or %3D.
func startsWord(text string, at int) bool {
	return at == 0 || !isAlnum(text[at-1]) || at >= 2 && text[at-2] == '\\' || at >= 3 && text[at-3] == '%'
}

// structured finds a JWT or the secret half of a bot token in the run text[start:].
func structured(spans []Span, text string, start int) []Span {
	if at := strings.Index(text[start:], "eyJ"); at >= 0 && len(text)-start-at >= 30 && strings.Count(text[start+at:], ".") >= 2 {
		spans = append(spans, Span{start + at, len(text), "JWT"})
	}
	const idDigits = 5
	id := strings.TrimSuffix(text[:start], ":")
	if len(id) < start && len(id) >= idDigits && skip(id, len(id)-idDigits, isDigit) == len(id) {
		end := skip(text, start, alnumOr("_-"))
		if body := text[start:end]; len(body) >= 30 && (strings.HasPrefix(body, "AA") || len(body) == 35) {
			spans = append(spans, Span{start, end, "bot token"})
		}
	}
	return spans
}
