package config

// ForService sorts the settings that came from the environment, which a service
// does not see. Its file can carry those that describe the machine and hold no
// secret. The others are missed, unless config.env has them too.
func (s Settings) ForService() (carried Values, missed []Key) {
	stored, _, _ := readFile(s.DataDir) // Load has reported any fault
	given := s.Transient()
	carried = Values{}
	for _, d := range Definitions {
		value := given[d.Key]
		switch {
		case value == "":
		case d.Key == CodexHome:
			carried[d.Key] = value
		case value == stored[d.Key]:
		case d.Key == Proxy && s.Proxy != nil && s.Proxy.User == nil:
			carried[d.Key] = value
		default:
			missed = append(missed, d.Key)
		}
	}
	return carried, missed
}
