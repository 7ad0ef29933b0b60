package agent

// An Installation is an agent's files on this machine.
type Installation interface{}
