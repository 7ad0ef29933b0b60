package programs

// queues are the tools of message brokers and job queues.
func queues() []Program {
	return []Program{
		{
			Names:     []string{"rabbitmqctl"},
			Passwords: []Place{{After: "add_user", Skip: 1}, {After: "change_password", Skip: 1}},
			Rules:     []Rule{destroysOn("reset", "force_reset", "purge_queue", "delete_*", "clear_*", "forget_cluster_node", "stop", "stop_app", "shutdown")},
		},
		{Names: []string{"rabbitmqadmin"}, Options: Options{"-p": Password | Optional}, Rules: []Rule{destroysOn("delete", "purge", "* delete", "* purge")}},
		{Names: []string{"mosquitto_pub", "mosquitto_sub"}, Options: Options{"-P": Password}},
		{
			Names:  []string{"kafka-topics", "kafka-consumer-groups", "kafka-acls"},
			Traits: Suffixed,
			Rules:  []Rule{destroysWith("--delete", "--delete-offsets", "--remove", "--execute")},
		},
		{Names: []string{"kafka-delete-records", "kafka-streams-application-reset"}, Traits: Suffixed, Rules: []Rule{destroysWithout("--dry-run")}},
		{Names: []string{"kafka-storage"}, Traits: Suffixed, Rules: []Rule{destroysOn("format")}},
		{
			Names: []string{"nats", "rpk", "kafkactl", "pulsar-admin"},
			Rules: []Rule{destroysOn("delete", "* delete*", "* del", "* rm", "* purge", "* trim*", "* truncate", "* clear-backlog")},
		},
		{Names: []string{"celery"}, Rules: []Rule{destroysOn("purge", "control shutdown")}},
	}
}
