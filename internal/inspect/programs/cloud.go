package programs

// cloud are the clients of clouds and clusters.
func cloud() []Program {
	deletes := []Rule{deletesResource()}
	return []Program{
		{Names: []string{"terraform", "tofu"}, Traits: WordOptions, Earns: Network, Rules: deletes},
		{Names: []string{"pulumi", "aws", "gcloud", "gsutil", "fly", "flyctl", "heroku", "wrangler"}, Earns: Network, Rules: deletes},
		{Names: []string{"az", "helm"}, Traits: VerbAnywhere, Verbs: Verbs{login()}, Earns: Network, Rules: deletes},
		{Names: []string{"kubectl"}, Traits: VerbAnywhere, Verbs: Verbs{launchMarked()}, Earns: Network, Rules: deletes},
		{Names: []string{"oc"}, Traits: VerbAnywhere, Verbs: Verbs{launchMarked(), login()}, Earns: Network, Rules: deletes},
		{Names: []string{"vercel"}, Traits: VerbAnywhere, Verbs: Verbs{{Names: []string{"env"}, Traits: ReadsSecret}}, Earns: Network, Rules: deletes},
		{Names: []string{"cf", "argocd"}, Traits: VerbAnywhere, Verbs: Verbs{login()}},
		{Names: []string{"mc"}, Passwords: []Place{{Needs: "alias", After: "set", Skip: 3}}},
	}
}

// deletesResource holds for the words with which such clients remove things, wherever they stand.
func deletesResource() Rule {
	return Rule{Words: []string{"rm", "rb", "uninstall", "drain", "-destroy", "DELETE", "delete*", "destroy*", "terminate*"}, Earns: Destructive}
}

func login() Verb {
	return Verb{Names: []string{"login"}, Options: Options{"-p": Password | Optional}}
}
