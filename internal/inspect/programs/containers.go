package programs

// containers are the programs that build, run and move containers.
func containers() []Program {
	return []Program{
		{
			Names:  []string{"docker", "podman", "nerdctl", "docker-compose"},
			Traits: VerbAnywhere,
			Verbs: Verbs{
				login(),
				{
					Names: []string{"exec", "run", "shell"},
					Options: valued("-e", "-u", "-w", "-v", "-p", "-l", "-m", "-h", "--env", "--env-file", "--user", "--workdir", "--volume", "--publish").
						and(valued("--name", "--network", "--mount", "--entrypoint", "--platform", "--label")),
					Wraps: &Wrapper{Launches: true, Operands: 1},
				},
			},
			Rules: []Rule{
				{Words: []string{"--privileged", "--pid=host", "--cap-add*", "/:/*", "/var/run/docker.sock*"}, Earns: Privileged},
				{Words: []string{"pull", "push", "login"}, Earns: Network},
				{Words: []string{"rm", "rmi", "prune", "kill"}, Earns: Destructive},
				{Words: []string{"down"}, With: []string{"-v", "--volumes"}, Earns: Destructive},
			},
		},
		{Names: []string{"buildah", "skopeo", "oras", "crane"}, Traits: VerbAnywhere, Verbs: Verbs{login()}},
		{Names: []string{"lxc", "incus"}, Traits: VerbAnywhere, Verbs: Verbs{launchMarked()}},
	}
}
