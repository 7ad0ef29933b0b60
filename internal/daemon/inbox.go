package daemon

// hostNames returns the name of this machine and of each that has a connection.
func (d *Daemon) hostNames() []string {
	d.hosts.mu.Lock()
	defer d.hosts.mu.Unlock()
	names := []string{d.local.Host}
	for origin := range d.hosts.byOrigin {
		names = append(names, origin.Host)
	}
	return names
}
