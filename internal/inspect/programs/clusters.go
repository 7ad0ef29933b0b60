package programs

// clusters are the clients of Kubernetes, and the tools that make or feed a cluster.
func clusters() []Program {
	return []Program{
		{Names: []string{"kubectl", "kubecolor", "k"}, Traits: VerbAnywhere, Options: kubeOptions(), Verbs: Verbs{launchMarked()}, Copies: []string{"cp"}, Earns: Network, Rules: kubeRules()},
		{
			Names: []string{"oc"}, Traits: VerbAnywhere, Options: kubeOptions(), Verbs: Verbs{launchMarked(), login()}, Earns: Network,
			Rules: append(kubeRules(), destroysOn("adm drain|prune"), publishesOn("new-app|start-build|rollback", "adm cordon|taint", "adm policy add-*|remove-*")),
		},
		{
			Names:   []string{"helm"},
			Traits:  VerbAnywhere,
			Options: valued("-n", "--namespace", "--kube-context", "--kubeconfig").and(passwordOptions("--kube-token")),
			Verbs:   Verbs{login()},
			Rules: []Rule{
				destroysOn("uninstall|delete|del|un"),
				publishesOn("install|upgrade|rollback|push|cm-push"),
				installsOn("plugin install|update", "dependency|dep update|up|build"),
				connectsOn("uninstall|delete|del|un|list|ls|status|get|history|pull|test|search|repo|registry"),
			},
		},
		{Names: []string{"helmfile", "skaffold", "tilt", "devspace", "kapp", "tk"}, Rules: []Rule{destroysOn("destroy|delete|down|purge|prune"), publishesOn("apply|sync|deploy|run")}},
		{Names: []string{"kustomize"}, Options: valued("-o", "--output")},
		{
			Names:   []string{"argocd"},
			Traits:  VerbAnywhere,
			Options: passwordOptions("--auth-token"),
			Verbs:   Verbs{login()},
			Earns:   Network,
			Rules: []Rule{
				destroysOn("* delete|delete-*|rm|terminate-op").butNot("help"),
				destroysOn("app sync").given("--prune", "--force", "--replace"),
				publishesOn("app|appset create|sync|rollback|set|unset|patch|patch-resource"),
			},
		},
		{Names: []string{"flux"}, Earns: Network, Rules: []Rule{destroysOn("delete|uninstall"), publishesOn("bootstrap|install|create|reconcile|suspend|resume|push").lacking("--export")}},
		{Names: []string{"argo", "tkn", "kn", "istioctl", "linkerd", "cilium", "clusterctl"}, Rules: []Rule{
			destroysOn("delete|terminate|uninstall", "* delete").butNot("help|get|logs"),
			publishesOn("submit", "service create|update|apply"),
		}},
		{Names: []string{"kind", "k3d", "minikube"}, Rules: []Rule{destroysOn("delete", "cluster|node|registry|image delete|rm"), connectsOn("create|start", "cluster create")}},
		{Names: []string{"kubeadm", "talosctl", "k0s", "microk8s"}, Rules: []Rule{destroysOn("reset|wipe|shutdown|reboot", "token delete", "kubectl delete|drain"), publishesOn("apply-config|upgrade-k8s", "upgrade apply|node", "kubectl apply|scale")}},
	}
}

func kubeOptions() Options {
	return valued("-n", "--namespace", "--context", "--cluster", "--kubeconfig", "--user", "--as", "-s", "--server", "-o", "--output", "-l", "--selector").
		and(passwordOptions("--token", "--docker-password"))
}

func kubeRules() []Rule {
	return []Rule{
		destroysOn("delete|drain", "config delete-*"),
		destroysOn("apply|replace").given("--prune", "--force"),
		publishesOn("apply|create|replace|patch|edit|scale|autoscale|expose|set|label|annotate|taint|cordon|uncordon", "rollout restart|undo|pause|resume", "certificate approve").
			butNot("apply view-last-applied", "create token").lacking("--local", "--list"),
	}
}
