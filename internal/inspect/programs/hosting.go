package programs

// hosting are the clients of platforms that run an application.
func hosting() []Program {
	return []Program{
		{
			Names:   []string{"heroku"},
			Options: valued("-a", "--app", "-r", "--remote", "--confirm"),
			Earns:   Network,
			Rules:   append(resourceRules(), destroysOn("*:unset|*:clear|*:detach|*:revoke|pg:killall|pg:copy|pg:push"), publishesOn("config:set|container:release|maintenance:on")),
		},
		{
			Names:   []string{"fly", "flyctl"},
			Options: valued("-a", "--app", "-c", "--config").and(passwordOptions("-t", "--access-token")),
			Earns:   Network,
			Rules: []Rule{
				destroysOn("destroy|destroy-*", "* destroy|delete|remove|rm|unset|stop|kill|release|revoke|detach").butNot("help"),
				publishesOn("deploy|launch|set-pipeline", "scale count|vm|memory", "secrets set|import|deploy", "machine|machines|apps|image update|restart").lacking("--build-only", "--no-deploy"),
			},
		},
		{
			Names:   []string{"vercel"},
			Traits:  VerbAnywhere,
			Options: valued("--scope", "-S", "--cwd", "--target", "-e", "--env", "-b", "--build-env").and(passwordOptions("-t", "--token")),
			Verbs:   Verbs{{Names: []string{"env"}, Traits: ReadsSecret}},
			Earns:   Network,
			Rules: []Rule{
				destroysOn("rm|remove", "* rm|remove|del|purge").butNot("help"),
				publishesOn("deploy|redeploy|promote|rollback|.|./*", "alias set", "env|dns add|update").butNot("* status"),
				{Without: []string{"-v", "--version"}, If: namesNoSubcommand, Earns: Publishes},
			},
		},
		{
			Names:   []string{"netlify", "ntl", "netlify-cli"},
			Options: passwordOptions("--auth"),
			Earns:   Network,
			Rules:   []Rule{destroysOn("*:delete|*:unset|*:remove", "api delete*"), publishesOn("deploy|env:set|env:import|env:clone")},
		},
		{
			Names:   []string{"wrangler"},
			Options: valued("-c", "--config", "-e", "--env", "--name", "--command"),
			Rules: []Rule{
				connectsOn("*").butNot("dev|types|check", "pages dev").lacking("--local"),
				{Without: []string{"--local"}, If: func(c *Call) bool { return c.actsBy("delete|remove|purge|restore|terminate") }, Earns: Destructive},
				{If: erasesData, Earns: Destructive},
				publishesOn("deploy|publish|rollback", "pages|versions|triggers deploy|publish", "secret put|bulk", "kv|r2|pages * put", "kv:* put").lacking("--local"),
				publishesOn("d1 migrations apply").given("--remote"),
				publishesOn("d1 execute").given("--remote").saying("--file*", "*UPDATE *", "*INSERT *", "*ALTER *"),
			},
		},
		{
			Names: []string{"firebase", "firebase-tools"},
			Earns: Network,
			Rules: []Rule{
				destroysOn("*:delete|*:remove|*:destroy|*:disable|*:uninstall|*:unset|*:prune|database:set"),
				publishesOn("deploy|*:deploy|*:clone|*:rollback|*:distribute|*:set|database:update|database:push|auth:import"),
			},
		},
		{Names: []string{"railway"}, Earns: Network, Rules: []Rule{destroysOn("down|delete", "environment|volume|service|project|variable delete|remove|rm"), publishesOn("up|deploy|redeploy|scale")}},
		{Names: []string{"stripe", "twilio", "auth0", "sentry-cli"}, Options: passwordOptions("--api-key", "--auth-token"), Earns: Network, Rules: resourceRules()},
		{Names: []string{"render"}, Rules: []Rule{destroysOn("services|postgres delete"), publishesOn("restart", "deploys create")}},
		{Names: []string{"koyeb", "dokku", "scalingo", "clever", "upsun", "copilot", "amplify", "azd", "convox"}, Rules: []Rule{
			skipsChecks(), // GitHub's agent is named copilot too
			destroysOn("delete|destroy|down|remove|*:destroy|*:delete", "app|apps|service|services|svc|env|job|database delete|remove"),
			publishesOn("deploy|redeploy|up|push|publish|provision|ps:scale", "app|service|services|svc|env|job deploy|redeploy"),
		}},
		{
			Names: []string{"serverless", "sls", "sst", "sam", "chalice", "zappa"},
			Rules: []Rule{
				destroysOn("remove|delete|undeploy", "secret remove"),
				publishesOn("deploy|rollback|sync|publish|update", "secret set").butNot("deploy list"),
				connectsOn("remove|delete|undeploy|logs|info"),
			},
		},
		{Names: []string{"eb"}, Earns: Network, Rules: []Rule{destroysOn("terminate"), publishesOn("deploy|create|scale|swap|setenv|upgrade|restore")}},
		{
			Names:     []string{"cf"},
			Traits:    VerbAnywhere,
			Verbs:     Verbs{login()},
			Passwords: []Place{{After: "auth", Skip: 1, OnlyAsCommand: true}},
			Rules:     []Rule{destroysOn("delete*|purge-*|stop|unbind-*|unmap-route"), publishesOn("push|scale|restage|restart|rollback")},
		},
		{Names: []string{"kamal"}, Earns: Network, Rules: []Rule{destroysOn("remove|prune", "app|accessory|proxy remove|stop"), publishesOn("deploy|redeploy|setup|rollback")}},
		{Names: []string{"convex", "deployctl", "trigger.dev", "shopify"}, Rules: []Rule{destroysOn("env remove", "theme|projects delete"), destroysOn("import").given("--replace*"), publishesOn("deploy", "app|theme deploy|push|publish|release")}},
		{Names: []string{"eas", "eas-cli"}, Rules: []Rule{destroysOn("*:delete"), publishesOn("submit|update|deploy|update:republish|update:rollback"), publishesOn("build").given("--auto-submit*"), connectsOn("build")}},
	}
}

func namesNoSubcommand(c *Call) bool { return !c.saysPhrase("*") && !c.rehearses() }
