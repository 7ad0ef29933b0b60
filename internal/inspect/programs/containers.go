package programs

// containers are the programs that build, run and move containers and virtual machines.
func containers() []Program {
	return []Program{
		docker(),
		{
			Names:   []string{"buildah", "skopeo", "oras", "crane", "regctl"},
			Traits:  VerbAnywhere,
			Options: Options{"--creds": Login, "--src-creds": Login, "--dest-creds": Login},
			Verbs:   Verbs{login()},
			Rules: []Rule{
				destroysOn("rm|rmi|prune|delete", "manifest|blob|tag|image delete|rm"),
				publishesOn("push|attach|sync", "manifest|blob push"),
				publishesOn("copy|cp").butNot("copy docker://* dir:*|oci:*|*-archive:*|docker-daemon:*|containers-storage:*"),
				connectsOn("pull|login|copy|delete"),
			},
		},
		{Names: []string{"crictl", "ctr"}, Rules: []Rule{destroysOn("rm|rmi|rmp|stop|stopp", "* rm|remove|delete|del|kill|prune"), publishesOn("i|image|images push")}},
		{
			Names:  []string{"lxc", "incus"},
			Traits: VerbAnywhere,
			Verbs:  Verbs{launchMarked()},
			Rules:  []Rule{destroysOn("delete|rm|restore|rebuild|stop", "image|storage|network|profile|project|snapshot|file delete|rm|restore", "storage volume delete|rm")},
		},
		{
			Names:   []string{"virsh"},
			Options: valued("-c", "--connect"),
			Rules:   []Rule{destroysOn("destroy|undefine|reset|shutdown|reboot|*-destroy|*-undefine|*-delete|vol-wipe|snapshot-revert|detach-*")},
		},
		{Names: []string{"vagrant"}, Rules: []Rule{destroysOn("destroy", "box remove|prune", "snapshot delete|restore|pop"), publishesOn("push", "cloud publish"), installsOn("plugin install", "box add")}},
		{Names: []string{"VBoxManage", "vboxmanage"}, Rules: []Rule{destroysOn("unregistervm|closemedium").given("--delete*"), destroysOn("snapshot * delete|restore*", "controlvm * poweroff|reset")}},
		{Names: []string{"multipass", "limactl", "colima", "orb", "orbctl", "tart", "docker-machine", "qm", "pct"}, Rules: []Rule{destroysOn("delete|destroy|rm|remove|purge|prune|reset|factory-reset|rollback")}},
	}
}

func docker() Program {
	return Program{
		Names:  []string{"docker", "podman", "nerdctl", "finch", "docker-compose", "podman-compose"},
		Traits: VerbAnywhere,
		Copies: []string{"cp", "container cp", "compose cp"},
		Options: valued("--context", "--config", "--log-level", "--file", "--project-name", "--project-directory", "--profile", "--env-file", "--filter", "--format", "--secret").
			and(Options{"-H": Value | Endpoint, "--host": Value | Endpoint, "--url": Value | Endpoint, "--creds": Login}),
		Verbs: Verbs{
			login(),
			{
				Names: []string{"exec", "run", "shell"},
				Options: valued("-e", "-u", "-w", "-v", "-p", "-l", "-m", "-h", "--env", "--user", "--workdir", "--volume", "--publish").
					and(valued("--name", "--network", "--mount", "--entrypoint", "--platform", "--label", "--hostname", "--memory", "--cpus", "--gpus", "--restart")).
					and(valued("--cap-add", "--cap-drop", "--device", "--security-opt", "--pid", "--ipc", "--net", "--add-host", "--tmpfs", "--volumes-from", "--pull", "--shm-size", "--ulimit")),
				Wraps: &Wrapper{Launches: true, Operands: 1},
			},
		},
		Rules: []Rule{
			{Words: []string{"--privileged", "--privileged=true", "--pid=host", "--cap-add*", "/:/*", "--volume=/:/*", "/var/run/docker.sock*"}, Earns: Privileged},
			connectsOn("pull|login", "image|compose pull"),
			destroysOn(
				"rm", // a container's own files go with it
				"container|compose|pod|volume|system|machine rm|remove|prune|reset",
				"service|stack|node|secret|config|plugin|context rm|remove|down",
				"swarm leave",
			),
			disruptsOn("rmi|kill|stop", "image|network|builder|buildx|manifest rm|remove|prune", "container|compose|pod kill", "container stop"),
			// An image is build output. To remove all at once, or on another host, is still no routine.
			destroysOn("rmi", "image|builder|buildx rm|remove|prune").given("-a", "--all", "-H", "--host", "--context"),
			destroysOn("rmi", "image rm|remove").saying("*"+holeText+"*", "{}"),
			destroysOn("rmi", "image rm|remove").given("-f", "--force"), // even one that a container needs
			destroysOn("down", "compose down").given("-v", "--volumes", "--rmi"),
			destroysOn("up", "compose up").given("-V", "--renew-anon-volumes"),
			publishesOn("push", "image|compose|manifest|plugin push|publish", "stack deploy|up", "service create|update|scale|rollback"),
			publishesOn("build", "buildx|compose|image build|bake").given("--push"),
		},
	}
}
