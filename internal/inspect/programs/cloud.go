package programs

import "strings"

// cloud are the clients of clouds.
func cloud() []Program {
	return []Program{
		aws(),
		{
			Names:   []string{"gcloud"},
			Options: valued("--project", "--account", "--configuration", "--format", "--filter", "--zone", "--region", "--secret", "--set-secrets", "--update-secrets", "--key-file"),
			Copies:  []string{"storage cp"},
			Earns:   Network,
			Rules: append(resourceRules(),
				destroysOn("storage rsync").given("--delete-unmatched-destination-objects"),
				destroysOn("storage mv"),
				uploadsOn("storage cp|rsync")),
		},
		{
			Names:   []string{"az"},
			Traits:  VerbAnywhere,
			Options: valued("-n", "--name", "-g", "--resource-group", "--subscription", "--query", "-o", "--output").and(passwordOptions("--account-key", "--sas-token", "--admin-password")),
			Verbs:   Verbs{login()},
			Earns:   Network,
			Rules: append(resourceRules(),
				publishesOn("deployment|stack * create"),
				destroysOn("deployment * create").saying("Complete", "complete", "--mode=Complete"),
				destroysOn("rest").saying("DELETE", "delete")),
		},
		{Names: []string{"doctl"}, Options: valued("--context", "-o").and(passwordOptions("-t", "--access-token")), Earns: Network, Rules: append(resourceRules(), destroysOn("compute * d|del"))},
		{
			Names: []string{"oci", "openstack", "hcloud", "linode-cli", "linode", "scw", "vultr-cli", "civo", "exo", "ibmcloud", "aliyun", "yc", "upctl", "eksctl", "kops", "databricks"},
			Earns: Network,
			Rules: resourceRules(),
		},
		{
			Names:   []string{"bq"},
			Options: valued("--project_id", "--dataset_id", "--location", "--format"),
			Earns:   Network,
			Rules: []Rule{
				destroysOn("rm|truncate"),
				destroysOn("load|query").given("--replace").lacking("--dry_run"),
				destroysOn("cp").given("-f", "--force"),
				{If: erasesData, Without: []string{"--dry_run"}, Earns: Destructive},
				publishesOn("load|update|insert|*-iam-policy-binding|set-iam-policy"),
			},
		},
		{Names: []string{"aws-nuke", "cloud-nuke"}, Earns: Network, Rules: []Rule{destroysOn("run|nuke|aws|gcp")}},
	}
}

func aws() Program {
	// The last word "help" shows a manual page.
	const manual = "* * help"
	return Program{
		Names: []string{"aws", "awslocal", "awscli"},
		Options: valued("--profile", "--region", "--output", "--query", "--endpoint-url", "--color", "--ca-bundle", "--cli-read-timeout", "--cli-connect-timeout").
			and(valued("--exclude", "--include", "--acl", "--secret-id", "--starting-token", "--next-token", "--client-token", "--client-request-token")).
			and(passwordOptions("--secret-string", "--master-user-password", "--auth-token", "--token-code")).
			and(Options{"--recursive": Flag, "--quiet": Flag, "--no-progress": Flag, "--no-sign-request": Flag}),
		Copies: []string{"s3 cp"},
		Earns:  Network,
		Rules: []Rule{
			destroysOn(
				"s3 rm|rb|mv",
				"* delete*|batch-delete*|admin-delete*|force-delete*|terminate*|deregister*|purge*|remove*|revoke*|detach*|disassociate*",
				"* stop-instances|stop-db-*|stop-task|stop-logging|reboot*|disable*|deactivate*|release-address|release-hosts",
				"* schedule-key-deletion|close-account|leave-organization|reset-*|failover-*",
			).butNot(manual).lacking("--generate-cli-skeleton"),
			{If: sendsErasure, Earns: Destructive},
			destroysOn("s3 sync").given("--delete"),
			destroysOn("route53 change-resource-record-sets").saying("*DELETE*"),
			publishesOn(
				"* deploy|update-*|put-*|modify-*|publish*|attach-*|authorize-*|set-*|change-*|send-*",
				"* create-stack|create-deployment|execute-change-set|run-instances|start-deployment",
			).butNot(manual, "configure", "eks update-kubeconfig").lacking("--generate-cli-skeleton"),
			uploadsOn("s3 cp|sync"),
		},
	}
}

// The verbs of clients whose commands are some nouns and then a verb.
const (
	readingVerbs  = "help|list|list-*|ls|get|get-*|describe|describe-*|show|show-*|view|info|status|read|logs|log|tail|search|cat|exists|wait|check|validate|what-if|diff|history"
	removingVerbs = "delete|delete-*|*-delete|destroy|remove|remove-*|rm|purge|prune|terminate|drop|wipe|reset|rebuild|reimage|restore|flush|untag|" +
		"stop|deallocate|poweroff|power-off|shutdown|reboot|disable|kill|drain"
	releasingVerbs = "deploy|redeploy|publish|promote|apply|rollback|scale|resize|upgrade|update|update-*|patch|replace|swap|upload|upload-*|push|up|" +
		"add-iam-policy-binding|set-iam-policy|set-traffic|restart"
)

// resourceRules judge commands such as "compute instances delete web" and "apps:destroy web".
func resourceRules() []Rule {
	const ownSettings = "config|configure|components|extension|context|plugin|plugins|update|upgrade|version|completion|bicep"
	removes := Rule{Earns: Destructive, If: func(c *Call) bool { return c.actsBy(removingVerbs) || sendsErasure(c) }}
	releases := Rule{Earns: Publishes, If: func(c *Call) bool { return c.actsBy(releasingVerbs) && !c.actsBy(removingVerbs) && !c.readsLater() }}
	return []Rule{removes.butNot(ownSettings), releases.butNot(ownSettings)}
}

// actsBy reports whether one of the verbs is said before any verb that reads.
// What follows a verb that reads is a resource's name, whatever it is.
func (c *Call) actsBy(verbs string) bool {
	for i, part := range c.Parts {
		if part.Role != Operand && part.Role != VerbName {
			continue
		}
		for word := range strings.SplitSeq(part.Text, ":") {
			if isChoice(word, verbs) {
				return !c.rehearses()
			}
		}
		// "logs" and "log" are also nouns, as in "logging logs delete".
		word := part.Text[strings.LastIndexByte(part.Text, ':')+1:]
		namesFollow := isChoice(word, readingVerbs) && !isChoice(word, "log|logs") || isChoice(word, "create|start")
		if namesFollow && !c.mayBeOptionValue(i) {
			return false
		}
	}
	return false
}

// readsLater catches a releasing verb that is used as a noun, as in "deploy releases list".
func (c *Call) readsLater() bool {
	for i, part := range c.Parts {
		if part.Role == Operand && !c.mayBeOptionValue(i) && isChoice(part.Text, readingVerbs) {
			return true
		}
	}
	return false
}

func login() Verb {
	return Verb{Names: []string{"login"}, Options: Options{"-p": Password | Optional}}
}
